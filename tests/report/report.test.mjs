import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { flat } from '../../src/core/report/group';
import { STYLES, tsvLine } from '../../src/features/report/render';
import { claudeEditor } from '../support/claude-editor.mjs';
import { makeProject, NODE_PROJECT, projectAt } from '../support/project.mjs';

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

test('Attention comes first, then the steps with their evidence', async () => {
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
  expect(out.replace(/tree \w{7}/, 'tree T').replace(/run \d\S+\)/, 'run R)')).toBe(`Attention
- Run: Unverified. The user waived a gate.
- Waived: step-d approval: I am away
- Skipped: step-b note: Nothing to measure
- Costly ruling: Drop the column · why: Unused · if wrong: Old orders lose it · evidence: a.sql:3

Steps
job is unverified (run R). Goal: Tidy the cart
- done step-a: Step A
  - note: Found two totals
- skipped step-b: Step B
- done step-c: Step C
  - npm test: passed on tree T
- waived step-d: Step D

Other rulings
- Call it total · why: Shorter · if wrong: One rename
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
  expect(out).toMatch(/^Attention\n- Parked question: step-a: Keep v1\? · options: yes \/ no · default: yes\n/);
  expect(out).toContain('- Reported verdict: step-a final review: pass at aaaaaaa, not observed by the host');
  expect(out).toContain('- Rounds: 0 kept and 1 undone, of at most 5');
  expect(out).toContain('- undone: Cache it · slower');
  expect(out).toContain('- used: deploy staging (grant) · make staging');
});

test.each([
  ['none', false],
  ['Low: a rename', false],
  ['a few minutes', false],
  ['Small, but customers are charged twice', true],
  ['A day of rework', true],
  ['데이터 손실', true],
])('a ruling that costs "%s" needs attention: %s', (cost, costly) => {
  const { project, append } = started();
  append({ type: 'ruling', step: 'step-a', decision: 'D', why: 'W', cost, evidence: '' });
  expect(project.json('report').attention.map(({ label }) => label)).toEqual(costly ? ['Costly ruling'] : []);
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
  expect(out).toContain('- Costly ruling: 1180 earlier: `pawl report --all`\n- Costly ruling: D1180 ');
  expect(project.pawl('report --all').out.match(/Costly ruling/g)).toHaveLength(1200);
  expect(project.pawl('report --format tsv').out.split('\n')).toHaveLength(1203);
});

test('--since adds only the later log, and keeps older items in Attention', () => {
  const { project, append } = started();
  const ruling = { type: 'ruling', step: 'step-a', why: 'W', cost: 'high', evidence: '' };
  append({ ...ruling, decision: 'Old', at: '2001-01-01T00:00:00.000Z' }, { ...ruling, decision: 'New' });
  const { attention, sections } = project.json('report --since 2h');
  expect(attention[0].total).toBe(2);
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
