import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { flat } from '../../src/core/report/group';
import { STYLES, tsvLine } from '../../src/features/report/render';
import { claudeEditor } from '../support/claude-editor.mjs';
import { planText } from '../support/plans.mjs';
import { makeProject, NODE_PROJECT, projectAt } from '../support/project.mjs';
import { startedPlan } from '../support/started.mjs';

const steps = (...gates) => gates.map((gate, n) => `## Step ${'ABCD'[n]}\n\nGates: ${gate}\n\nDo it.\n`).join('\n');
const FILES = {
  ...NODE_PROJECT,
  '.pawl/playbooks/job.md': `---\nname: job\ndescription: A job.\n---\n\n${steps('note', 'note', 'green', 'approval')}`,
};

function started() {
  const project = makeProject(FILES);
  const { run } = project.json(['start', 'job', 'Tidy the cart']);
  const append = (...records) =>
    appendFileSync(
      join(project.root, '.pawl/runs', run, 'ledger.jsonl'),
      records.map((record) => `\n${JSON.stringify({ v: 1, at: new Date().toISOString(), ...record })}`).join(''),
    );
  return { project, run, append };
}

test('the result comes first, then what needs the user, and the steps with their evidence last', async () => {
  const project = makeProject(FILES);
  const editor = claudeEditor(project);
  await editor.start();
  editor.pawl(['start', 'job', 'Tidy the cart']);
  editor.pawl([
    'decide',
    'Drop the column',
    '--why',
    'Unused',
    '--cost',
    'Old orders lose it',
    '--evidence',
    'a.sql:3',
  ]);
  editor.pawl(['decide', 'Call it total', '--why', 'Shorter', '--cost', 'One rename']);
  editor.pawl(['done', 'Found two totals']);
  editor.pawl(['skip', 'Nothing to measure']);
  await editor.shell('npm test');
  await editor.prompt('/pawl:waive I am away');
  const { out, code } = editor.pawl('report');
  expect(code).toBe(0);
  expect(
    out.replace(/tree \w{7}/, 'tree T').replace(/run \d\S+\)/, 'run R)'),
  ).toBe(`Ended, but not verified. Goal: Tidy the cart

Attention
- Caveat: ${editor.json('status').caveats.map(({ code, text }) => `${code}: ${text}`)}
- Run: Unverified. The user waived a gate.
- Waived: step-d approval: I am away
- Skipped: step-b note: Nothing to measure
- Decided without you: Drop the column
- Decided without you: Call it total

Rulings
- Drop the column · why: Unused · if wrong: Old orders lose it · evidence: a.sql:3
- Call it total · why: Shorter · if wrong: One rename

Steps
job is unverified (run R).
- done step-a: Step A
  - note: Found two totals
- skipped step-b: Step B
- done step-c: Step C
  - On tree T, npm test passed.
- waived step-d: Step D
`);
  const rows = editor
    .pawl('report --format tsv')
    .out.split('\n')
    .slice(0, -1)
    .map((line) => line.split('\t'));
  expect(rows[0]).toEqual(['ts', 'phase', 'decision', 'why', 'evidence', 'result']);
  expect(rows[2].slice(1)).toEqual([
    'step-a',
    'Drop the column',
    'Unused',
    'a.sql:3',
    'ruled; if wrong: Old orders lose it',
  ]);
  expect(rows.at(-1).at(-1)).toBe('unverified');
  expect(rows.slice(1).every((row) => row.length === 6 && Date.parse(row[0]) > 0)).toBe(true);
});

test('a contract, its rounds, uses of grants, parked questions and reported verdicts are shown', () => {
  const { project, append } = started();
  const [step, mark] = ['step-a', { head: 'a'.repeat(40), tree: 'b'.repeat(40), dirty: {} }];
  const until = [{ command: 'npm test', key: 'npm test', plain: true }];
  append(
    { type: 'contract', step, goal: 'Green', until, permissions: [], wayOut: 'Stop', rounds: 5, mark },
    { type: 'round', step, change: 'Cache it', outcome: 'undone', evidence: 'slower', mark },
    { type: 'permitted', step, action: 'deploy', target: 'staging', command: 'make staging', via: 'grant' },
    { type: 'parked', step, question: 'Keep v1?', options: ['yes', 'no'], fallback: 'yes' },
    {
      type: 'verdict',
      step,
      review: 'final',
      pass: true,
      findings: [],
      text: '',
      source: 'reported',
      by: 'x',
      ...mark,
    },
  );
  const { out } = project.pawl('report');
  expect(out).toMatch(/\n- Parked question: step-a: Keep v1\? · options: yes \/ no · default: yes\n/);
  expect(out).toContain('- Reported verdict: step-a final review: pass at aaaaaaa, not observed by the host');
  expect(out).toContain('- Rounds: 0 kept and 1 undone, of at most 5');
  expect(out).toContain('- undone: Cache it · slower');
  expect(out).toContain('- used: deploy staging (grant) · make staging');
});

test('a night that missed its target says so, with the number before and after and its findings in full', () => {
  const { project, append } = started();
  const [step, mark] = ['step-a', { head: 'a'.repeat(40), tree: 'b'.repeat(40), dirty: {} }];
  const measured = (outcome, value) => ({
    type: 'measured',
    step,
    outcome,
    samples: [value],
    unit: 'ms',
    summary: '',
    mark,
  });
  const findings = [{ severity: 'minor', text: 'src/a.js:3 joins a path from the request' }];
  append(
    {
      type: 'harness',
      step,
      command: 'node bench.js',
      key: '',
      paths: [],
      better: 'lower',
      target: 50,
      runs: 3,
      attempts: 0,
    },
    ...[measured('baseline', 100), measured('rejected', 120), measured('accepted', 80)],
    { type: 'verdict', step, review: 'final', pass: true, findings, text: '', source: 'observed', by: 'x', ...mark },
  );
  project.write({ 'src/a.js': 'one\ntwo\n' });
  project.pawl(['pause', 'The disk is the limit']);
  const { out } = project.pawl('report');
  expect(out).toMatch(/^Not done: paused at "Step A"/);
  expect(out).toContain('- Target: From 100 to 80 ms (−20%). The target of 50 was missed');
  expect(out).toContain('Change\n1 file, +2 −0, on work.\n- src/a.js +2 −0');
  expect(out).toContain('- minor, step-a: src/a.js:3 joins a path from the request');
  expect(project.json('report')).toMatchObject({
    result: { met: false },
    metric: { before: 100, after: 80, onTarget: false },
  });
  expect(project.pawl('report --format html').out.match(/<circle/g)).toHaveLength(3);
});

test('each requirement has its task, the test that guards it and its reviewers', async () => {
  const plan = planText(1)
    .replace('### Task 1', 'Spec: `docs/specs/shop.md`\n\n### Task 1')
    .replace('**Files:**', 'Covers R1.\n\n**Files:**');
  const files = {
    'docs/specs/shop.md': '# Shop\n\n## Requirements\n\n- R1: f1 doubles | or so.\n- R2: Nothing is logged.\n',
  };
  const { project, editor } = await startedPlan({ plan, files });
  const ledger = join(project.root, '.pawl/runs', editor.next().run, 'ledger.jsonl');
  const step = JSON.parse(project.read(ledger).trim().split('\n')[0]).steps[0].key;
  const at = { v: 2, at: new Date().toISOString(), step, tree: 't', head: 'h' };
  const records = [
    {
      type: 'proof',
      ...at,
      base: 'b',
      outcome: 'proven',
      why: '',
      bent: [],
      guards: [{ test: 'doubles', output: '' }],
    },
    { type: 'dispatched', ...at, call: 'c', kind: 'spec-review', review: 'spec', model: 'sonnet', prompt: '' },
    { type: 'linked', ...at, call: 'c', agent: 'a', tokens: 12000, ms: 31000 },
    { type: 'reported', ...at, agent: 'a', text: '', pass: true, findings: [] },
  ];
  appendFileSync(ledger, records.map((record) => `\n${JSON.stringify(record)}`).join(''));
  expect(editor.json('report').requirements).toEqual([
    { requirement: 'R1: f1 doubles | or so.', tasks: ['task-1'], tests: ['doubles'], reviewers: ['sonnet (spec)'] },
    { requirement: 'R2: Nothing is logged.', tasks: [], tests: [], reviewers: [] },
  ]);
  const { out } = editor.pawl('report --format markdown');
  expect(out).toContain('| R1: f1 doubles \\| or so. | task-1 | doubles | sonnet (spec) |');
  expect(out).toContain('| task-1 spec | pass | sonnet | 0 | 12,000 tokens, 31 s |');
});

test('long lists show their latest items and the count of the rest, and the TSV shows all', () => {
  const { project, append } = started();
  append(
    ...Array.from({ length: 1200 }, (_, n) => ({
      type: 'ruling',
      step: 'step-a',
      decision: `D${n}`,
      why: 'W',
      cost: 'high',
      evidence: '',
    })),
  );
  const { out } = project.pawl('report');
  expect(out).toContain('- 1180 earlier: pawl report --all\n- D1180 ');
  expect(project.pawl('report --all').out.match(/if wrong/g)).toHaveLength(1200);
  expect(project.pawl('report --format tsv').out.split('\n')).toHaveLength(1203);
});

test('--since adds only the later log, and keeps older rulings', () => {
  const { project, append } = started();
  const ruling = { type: 'ruling', step: 'step-a', why: 'W', cost: 'high', evidence: '' };
  append({ ...ruling, decision: 'Old', at: '2001-01-01T00:00:00.000Z' }, { ...ruling, decision: 'New' });
  const { rulings, sections } = project.json('report --since 2h');
  expect(rulings.total).toBe(2);
  expect(sections.at(-1).items.join()).toMatch(/Started job.*step-a: New/);
  expect(sections.at(-1).total).toBe(2);
  expect(project.pawl('report --since teatime').code).toBe(2);
});

test('an ended run is reported from another checkout after its worktree is gone', () => {
  const project = makeProject(FILES);
  const tree = projectAt(join(project.home, 'tree'), project.env);
  project.git('worktree', 'add', '-qb', 'side', tree.root);
  const { run } = tree.json(['start', 'job', 'Elsewhere']);
  tree.pawl(['done', 'Looked around']);
  project.git('worktree', 'remove', tree.root);
  expect(project.pawl('report').out).toContain('note: Looked around');
  project.pawl(['abandon', 'Not needed']);
  project.pawl('start job');
  expect(project.pawl(`report --run ${run}`).out).toContain('- Run: Abandoned. Not needed');
  expect(project.json('report --list').runs.map(({ phase }) => phase)).toEqual(['abandoned', 'open']);
});

test('no run, a wrong format and no repository each get a plain answer', () => {
  const project = makeProject();
  expect(project.pawl('report')).toMatchObject({ code: 0, out: expect.stringContaining('No run to report on') });
  expect(project.pawl('report --format pdf')).toMatchObject({
    code: 2,
    err: expect.stringContaining('pdf is no format'),
  });
  expect(makeProject({}, { init: false }).pawl('report').code).toBe(2);
});

const PIECES = [
  '=1+1',
  '+',
  '-',
  '@team',
  '"',
  '\t',
  '\r\n',
  '`',
  '<img src=x>',
  '[a](b)',
  '![',
  '**',
  '_',
  '|',
  '# ',
  '#12',
  '1. ',
  '\\',
  '&lt;',
  '~~',
  '한',
  ' ',
  'http://a.test/*x*',
  '\u001b[2J',
  '\u2028',
  'a/b#3',
  '>',
];
const hostile = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 8 }).map((parts) => parts.join(''));

test("users' text stays text in the TSV", () => {
  fc.assert(
    fc.property(hostile, (text) => {
      const cells = tsvLine({ ts: 't', phase: 'p', decision: text, why: text, evidence: text, result: text }).split(
        '\t',
      );
      expect(cells).toHaveLength(6);
      expect(cells[2]).not.toMatch(/^[\s=+@"-]|[\p{Cc}\u2028]/u);
      expect(flat(cells[2].replace(/^'/, ''))).toBe(flat(text));
    }),
    { seed: 8, numRuns: 1000 },
  );
});

test("users' text stays text in the Markdown, and mentions or closes nothing", () => {
  const markdown = new MarkdownIt({ html: true });
  fc.assert(
    fc.property(hostile.map(flat).filter(Boolean), (text) => {
      const tokens = markdown.parse(`- ${STYLES.markdown.escape(text)}`, {});
      expect(tokens).toHaveLength(7);
      const { children } = tokens[3];
      expect(children.every(({ type }) => type === 'text' || type === 'code_inline')).toBe(true);
      expect(children.map(({ content }) => content).join('')).toBe(text);
      for (const { type, content } of children) if (type === 'text') expect(content).not.toMatch(/#\d|\s@\w|http:/);
    }),
    { seed: 8, numRuns: 2000 },
  );
});

test('a minor finding that the final reviewer keeps is listed once', () => {
  const { project, append } = started();
  const verdict = (review, ...texts) => ({
    ...{ type: 'verdict', step: 'step-a', review, pass: true, text: '', source: 'observed', by: 'x' },
    ...{ head: 'a'.repeat(40), tree: 'b'.repeat(40), findings: texts.map((text) => ({ severity: 'minor', text })) },
  });
  append(verdict('quality', 'a.js:3 Not documented.', 'a.js:30 Slow.'), verdict('final', 'a.js:3 Not in the README.'));
  expect(project.json('report').findings.map(({ text }) => text)).toEqual([
    'a.js:30 Slow.',
    'a.js:3 Not in the README.',
  ]);
});
