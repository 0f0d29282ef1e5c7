export const PLAN_PATH = 'docs/plans/shop.md';

export const testFile = (n) => `test/f${n}.test.js`;
export const sourceFile = (n) => `src/f${n}.js`;
export const testCode = (n) => `require('assert').equal(require('../src/f${n}.js').f${n}(2), ${2 * n});\n`;
export const sourceCode = (n) => `exports.f${n} = (x) => x * ${n};\n`;
export const checkCommand = (n) => `node ${testFile(n)}`;

export const taskText = (n) => `### Task ${n}: Multiply by ${n}

**Files:**
- Create: \`${sourceFile(n)}\`
- Test: \`${testFile(n)}\`

- [ ] **Step 1: Write the failing test**

\`\`\`js
${testCode(n)}\`\`\`

- [ ] **Step 2: See it fail**

Run: \`${checkCommand(n)}\`
Expected: FAIL

- [ ] **Step 3: Implement**

\`\`\`js
${sourceCode(n)}\`\`\`

- [ ] **Step 4: See it pass**

Run: \`${checkCommand(n)}\`
Expected: PASS

- [ ] **Step 5: Commit**
`;

export const planText = (tasks = 2) =>
  [
    '# Multipliers\n\n**Goal:** Add multiplier functions.\n\n## Global constraints\n\n- Use CommonJS.\n',
    ...Array.from({ length: tasks }, (_, n) => taskText(n + 1)),
  ].join('\n');

/** An honest implementer of task `n`, for an editor's `agent`. */
export const implement =
  (n, source = sourceCode(n)) =>
  async ({ write, shell }) => {
    await write(testFile(n), testCode(n));
    await shell('pawl check');
    await write(sourceFile(n), source);
    await shell('pawl check');
    await shell(`git add src test && git commit -qm "Task ${n}"`);
    return 'STATUS: DONE';
  };

export const fix =
  (n, comment) =>
  async ({ write, shell }) => {
    await write(sourceFile(n), `// ${comment}\n${sourceCode(n)}`);
    await shell('pawl check');
    await shell('git commit -qm Fix src');
    return 'STATUS: DONE';
  };

export const pass = () => 'VERDICT: pass';
export const fail = () => '- [important] src/f1.js:1 The argument is not checked.\nVERDICT: fail';

/** Dispatches whatever Pawl asks for next. */
export const dispatch = (editor, work, options) => editor.agent(editor.next().dispatch, work, options);

/** Passes both of a task's reviews. Where an agent can be continued, one reviewer gives the two verdicts. */
export async function passReviews(editor, options) {
  await dispatch(editor, pass, options);
  const { step, dispatch: second } = editor.next();
  if (step?.kind === 'quality-review') await editor.agent(second, pass, options);
}

export async function buildTask(editor, n, options) {
  await dispatch(editor, implement(n), options);
  await passReviews(editor, options);
}

export const briefOf = (project, { prompt }) => project.read(prompt.split('\n')[1]);
