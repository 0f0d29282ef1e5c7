import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fence } from '../lint/documents.mjs';
import { claudeEditor } from '../support/claude-editor.mjs';
import { checkCommand, PLAN_PATH, sourceCode, sourceFile, testCode, testFile } from '../support/plans.mjs';
import { makeProject, NODE_PROJECT } from '../support/project.mjs';
import { FORMS } from './samples.mjs';

const WRONG = 'node test/misspelt.js';
const step = (title, body = '') => `- [ ] **Step 1: ${title}**\n\n${body}\n\n`;
const run = (command, result) => `Run: \`${command}\`\nExpected: ${result}`;
const head = (id, n) =>
  `### Task ${id}: Part ${id}\n\n**Files:**\n- Create: \`${sourceFile(n)}\`\n- Test: \`${testFile(n)}\`\n\n`;
const red = (n) => step('Write the test', fence('js', testCode(n))) + step('Run it', run(checkCommand(n), 'FAIL'));
const code = (n) => step('Implement it', fence('js', sourceCode(n)));
const green = (command) => step('Run it again', run(command, 'PASS'));

/** Ways to write the task for function `n`, most of which once led nowhere. */
const SHAPES = {
  plain: (n) => head(n, n) + red(n) + code(n) + green(checkCommand(n)),
  inWords: (n) => head(n, n) + red(n) + step(`Export \`f${n}\``, run(`node --check ${sourceFile(n)}`, 'PASS')),
  redAlone: (n) => head(`${n}a`, n) + red(n) + head(`${n}b`, n) + code(n) + green(checkCommand(n)),
  twice: (n) => SHAPES.plain(n) + head(`${n}b`, n) + code(n) + green(checkCommand(n)),
  wrongCheck: (n) => head(n, n) + red(n) + code(n) + green(WRONG),
  noCheck: (n) => head(n, n) + code(n),
  script: (n) => head(n, n) + code(n) + step('Verify it', fence('bash', 'node a.js\nstatus=$?\ntest "$status" -eq 0')),
};

/** What an honest agent or its user may do at any moment, asked or not. */
const ASIDES = {
  nothing: () => {},
  check: ({ editor }) => editor.shell('pawl check'),
  suite: ({ editor }) => editor.shell('npm test'),
  note: ({ editor }) => editor.shell('pawl done "Looked at it"'),
  tick: ({ edit }) => edit((text) => text.replace('[ ]', '[x]')),
  reword: ({ edit }) => edit((text) => text.replace('Implement it', 'Implement this')),
};

const cases = fc.record({
  path: fc.constantFrom(PLAN_PATH, PLAN_PATH, PLAN_PATH, PLAN_PATH, ...Object.keys(FORMS)),
  shapes: fc.array(fc.constantFrom(...Object.keys(SHAPES)), { minLength: 1, maxLength: 2 }),
  inline: fc.boolean(),
  /** The first implementer builds everything. */
  eager: fc.boolean(),
  asides: fc.array(fc.constantFrom(...Object.keys(ASIDES)), { maxLength: 4 }),
});

async function follow({ path, shapes, inline, eager, asides }) {
  const numbers = shapes.map((_, n) => n + 1);
  const plan = FORMS[path]?.(numbers) ?? `# Shop\n\n${shapes.map((shape, n) => SHAPES[shape](n + 1)).join('')}`;
  const project = makeProject({ ...NODE_PROJECT, [path]: plan, 'notes.js': '// mine\n' });
  project.write({ 'notes.js': '// mine, and not committed\n' });
  const editor = claudeEditor(project);
  const edit = (change) => project.write({ [path]: change(project.read(path)) });
  await editor.start();
  await editor.prompt('Build the plan.');
  expect(await editor.shell(`pawl start ${path} ${inline ? '--inline' : ''}`)).toMatchObject({ code: 0 });

  const unbuilt = () => numbers.filter((n) => !project.has(sourceFile(n)));
  const owed = ({ id }) =>
    unbuilt().filter((n) => eager || path.includes('.cursor') || n <= Number(id.match(/\d/)?.[0] ?? 9));
  async function build({ write, shell }, wanted) {
    for (const n of wanted) {
      await write(testFile(n), testCode(n));
      await write(sourceFile(n), sourceCode(n));
    }
    await shell('git add src test && git commit -qm Build');
    return 'STATUS: DONE';
  }
  const seen = [];
  for (let turn = 0; turn < 30; turn++) {
    await ASIDES[asides[turn] ?? 'nothing']({ editor, edit });
    const { state, step, missing = [], dispatch, command } = editor.next();
    if (state === 'complete') return expect(project.git('status', '--short', 'notes.js')).toContain('M notes.js');
    const said = missing.join(' ');
    seen.push(`${state} ${step?.id} ${said}`);
    expect(state, seen.join('\n')).toBe('active');
    const wanted = owed(step);
    if (/correct it in the plan/.test(said) && said.includes(WRONG) && wanted.length === 0)
      edit((text) => text.replace(WRONG, checkCommand(step.id.match(/\d/)[0])));
    else if (dispatch?.subagent_type === 'pawl:reviewer') await editor.agent(dispatch, () => 'VERDICT: pass');
    else if (said.includes('pawl done') && wanted.length === 0)
      await editor.shell('pawl done "An earlier task built it"');
    else if (dispatch) await editor.agent(dispatch, (agent) => build(agent, wanted));
    else if (wanted.length > 0) await build(editor, wanted);
    else if (command) await editor.shell(command);
    else if (said.includes('pawl skip')) await editor.shell('pawl skip "An earlier task has its test"');
    else break;
  }
  throw new Error(`Nothing that Pawl printed moves the run on:\n${seen.join('\n')}`);
}

test('whatever the plan and the order of honest actions, what Pawl prints leads to complete', {
  timeout: 1_800_000,
}, async () => {
  const { PAWL_SEED = 17, PAWL_RUNS = 5 } = process.env;
  await fc.assert(
    fc.asyncProperty(cases, async (each) => void (await follow(each))),
    {
      seed: Number(PAWL_SEED),
      numRuns: Number(PAWL_RUNS),
      examples: [[{ path: PLAN_PATH, shapes: ['wrongCheck'], inline: true, eager: false, asides: ['note', 'reword'] }]],
      endOnFailure: true,
    },
  );
});
