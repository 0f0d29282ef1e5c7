// `node fuzz.mjs READER` feeds one reader seeded noise, then each fragment repeated to a size that exposes backtracking.
import fc from 'fast-check';
import { fromSource } from './from-source.mjs';

const { commandsIn } = fromSource('src/lib/shell/unwrap.ts');
const { readCheckLine } = fromSource('src/lib/shell/check-line.ts');

const lint =
  (kind, { lintDocument } = fromSource('src/features/plans/io/lint.ts')) =>
  (text) =>
    lintDocument({ path: 'a.md', text, root: process.cwd(), settings: {} }, kind);
const MARKDOWN = [
  '\n',
  ' ',
  '\r\n',
  '# ',
  '- ',
  '> ',
  '*',
  '**',
  '`',
  '```js\n',
  '~~~\n',
  '- [ ] ',
  '[',
  '(',
  '|',
  ':',
  '…',
  '한',
  '\0',
  '1.',
];
const READERS = {
  plan: () => [
    lint('plan'),
    '### Task 1: A\n\n- [ ] **Step 1: B**\n',
    [
      ...MARKDOWN,
      '### Task 2: ',
      '**Step 1:** ',
      'Run: `a`\n',
      'Expected: ',
      'TODO ',
      '// ...\n',
      'same as Task ',
      '**Files:**\n',
      'f(x) ',
    ],
  ],
  'task-plan': () => [
    lint('task-plan'),
    '# Plan\n### Phase 1: A\n',
    [...MARKDOWN, '### Phase 2: ', '**Status:** ', 'complete ', '상태: ', '[pending] ', '| --- |\n'],
  ],
  verdict: () => [
    fromSource('src/core/agents/agent-report.ts').readReport,
    '',
    [...MARKDOWN, 'VERDICT: ', 'pass ', 'fail', 'STATUS: ', 'DONE', '- [minor] '],
  ],
  shell: () => [
    (line) => [commandsIn(line), readCheckLine(line, { root: '/r', cwd: '/r', enter: String, packageFolder: String })],
    '',
    [
      ' ',
      '\n',
      'a ',
      '$(',
      ')',
      '(',
      '`',
      '"',
      "'",
      '&& ',
      '| ',
      ';',
      '{ ',
      '${',
      '<<E\n',
      '\\',
      'sh -c ',
      'eval ',
      'env ',
      'if ',
      '> ',
    ],
  ],
};

const [read, opening, fragments] = READERS[process.argv[2]]();
const noise = fc.array(
  fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...fragments) }, fc.string({ unit: 'binary' })),
  { maxLength: 120, size: 'max' },
);
const inputs = [
  ...fc.sample(noise, { seed: 3, numRuns: 1000 }).map((parts) => parts.join('')),
  ...fragments.map((part) => part.repeat(50_000 / part.length)),
];
for (const input of inputs) {
  try {
    read(opening + input);
  } catch (error) {
    if (error.name !== 'UsageError') throw new Error(`${error.message} on ${JSON.stringify(input.slice(0, 200))}`);
  }
}
console.log(`${inputs.length} inputs`);
