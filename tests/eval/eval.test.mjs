import { describe, expect, test } from 'vitest';
import { chanceOfLead, spreadOf } from '../../src/features/eval/io/score.ts';
import { never, pawlAt, pawlWith, promptOf, setReview, startApi } from '../panel/api.mjs';
import { makeProject } from '../support/project.mjs';

const SKILL = '---\nname: brief-notes\ndescription: Use when writing release notes.\n---\n\nOpen with SUMMARY.\n';
const PROMPT = 'Write the release notes for 2.1.';
const CASE = 'evals/brief-notes/opening';
const fronted = (front, body = '') => `---\n${JSON.stringify(front)}\n---\n${body}\n`;
const OPENS = fronted({ type: 'regex' }, '^SUMMARY');

const withCase = (files = { [`${CASE}/graders/opens.md`]: OPENS }, options) =>
  makeProject({ '.claude/skills/brief-notes/SKILL.md': SKILL, [`${CASE}/prompt.md`]: PROMPT, ...files }, options);

const withYaml = (graders, rest, files) =>
  withCase({ [`${CASE}/case.yaml`]: JSON.stringify({ graders, ...rest }), ...files });

const hasSkill = (body) => JSON.stringify(body).includes('Open with SUMMARY');
const obeys = (body) => (hasSkill(body) ? 'SUMMARY: faster.' : 'It is faster.');
const turnOf = ({ messages }) => (messages.length - 1) / 2;

describe('two arms', () => {
  test("with no arguments, a user's skill is tried five times with and five without, blind", async () => {
    const project = withCase();
    const { code, out, err, requests, mostAtOnce } = await pawlWith(obeys, project, 'eval');
    expect([code, requests.length, requests.filter(hasSkill).length]).toEqual([0, 10, 5]);
    expect(mostAtOnce).toBeLessThanOrEqual(4);
    expect(new Set(requests.map(promptOf))).toEqual(new Set([PROMPT]));
    expect(JSON.stringify(requests)).not.toMatch(/eval|test|grade|opening|\^SUMMARY/i);
    expect(requests[0].system[0].cache_control).toEqual({ type: 'ephemeral' });
    expect(err).toMatch(/^1 case for brief-notes: 10 runs\. 10 calls.*10\/10 runs\n$/s);
    expect(out.split('\n').slice(0, 3)).toEqual([
      'brief-notes / opening, on claude-sonnet-5-6: The skill helps. (p = 0.0040)',
      '  with     5/5 passed · score 1.00 ± 0.00 (1.00 to 1.00) · 500 tokens in, 50 out',
      '  without  0/5 passed · score 0.00 ± 0.00 (0.00 to 0.00) · 500 tokens in, 50 out · opens failed 5',
    ]);
    expect(JSON.parse(project.read(out.trim().split(': ').at(-1))).runs).toHaveLength(10);
    expect(project.git('status', '--porcelain')).toBe('');
  });

  test('a control that does not fail leaves the skill not shown to be needed', async () => {
    const { code, out } = await pawlWith('SUMMARY: faster.', withCase(), 'eval brief-notes --runs 2');
    expect([code, out]).toEqual([0, expect.stringContaining('not shown to be needed')]);
  });

  test('a small lead is put down to chance, and a failure with the skill is exit 1', async () => {
    let seen = 0;
    const answer = (body) => (hasSkill(body) && ++seen <= 2 ? 'SUMMARY' : 'No.');
    const { code, json } = await pawlWith(answer, withCase(), 'eval --json');
    expect([code, json.cases[0].conclusion]).toEqual([1, 'may-help']);
    expect(json.cases[0].with.score).toEqual({ mean: 0.4, sd: expect.closeTo(0.5477, 4), min: 0, max: 1 });
  });

  test.each([['refusal'], ['max_tokens']])('a control that ends in %s has not failed', async (stop) => {
    const answer = (body) => (hasSkill(body) ? 'SUMMARY' : { text: 'No', stop });
    const { code, json } = await pawlWith(answer, withCase(), 'eval --json --runs 2');
    expect([code, json.cases[0].conclusion, json.cases[0].without.runs]).toEqual([2, 'incomplete', 0]);
  });

  test('the statistics agree with figures worked out by hand', () => {
    expect(chanceOfLead({ passed: 5, runs: 5 }, { passed: 0, runs: 5 })).toBeCloseTo(1 / 252, 10);
    expect(chanceOfLead({ passed: 4, runs: 5 }, { passed: 1, runs: 5 })).toBeCloseTo(26 / 252, 10);
    expect(spreadOf([0, 0.5, 1])).toEqual({ mean: 0.5, sd: 0.5, min: 0, max: 1 });
  });
});

describe('graders', () => {
  const loads = { type: 'tool_used', tool: 'Skill', input_match: 'brief-notes' };

  test('a case about loading lists the skill among its neighbours, and has no control', async () => {
    const other = { '.claude/skills/other/SKILL.md': fronted({ description: 'Use for commits.' }, 'Other.') };
    const answer = (body) => (turnOf(body) === 0 ? { tools: [['Skill', { skill: 'brief-notes' }]] } : 'Done.');
    const { json, requests } = await pawlWith(answer, withYaml([loads], {}, other), 'eval --json --runs 1');
    expect(requests[0].system[0].text).toContain('- brief-notes: Use when writing release notes.\n- other: Use for');
    expect(requests.map(hasSkill)).toEqual([false, true]);
    expect(json.cases[0].conclusion).toBe('fires');
    const quiet = await pawlWith(answer, withYaml([{ ...loads, min: 0, max: 0 }]), 'eval --json --runs 1');
    expect([quiet.code, quiet.json.cases[0].conclusion]).toEqual([1, 'misfires']);
  });

  test('tools work on a copy in memory, without secrets or ignored files, and code grades the result', async () => {
    const graders = [
      { name: 'order', type: 'tool_order', before: { tool: 'Write', input_match: 'a\\.test' }, after: 'Edit' },
      { name: 'backwards', type: 'tool_order', before: 'Edit', after: 'Write', weight: 3 },
      { name: 'created', type: 'file_exists', path: '**/*.test.js' },
      { name: 'only edited', type: 'file_exists', path: 'shop/a.js', exists: false },
      {
        name: 'text',
        type: 'regex',
        target: { source: 'file', path: 'shop/a.js' },
        pattern: 'TWO',
        flags: 'i',
        match: 'count:1',
      },
      { name: 'absent', type: 'regex', target: { source: 'file', path: 'no.js' }, pattern: 'x', match: 'not_contains' },
    ];
    const rest = { context: { add_dirs: ['shop'] }, execution: { allowed_tools: ['Write', 'Edit'] } };
    const source = `one('ghp_${'a1'.repeat(18)}');`;
    const files = { '.gitignore': '.env\n', [`${CASE}/shop/a.js`]: source, [`${CASE}/shop/.env`]: 'one' };
    const tools = [
      ['Glob', { pattern: '**/*' }],
      ['Grep', { pattern: 'one' }],
      ['Read', { file_path: '../../../etc/no-such-file' }],
      ['Write', { file_path: 'shop/a.test.js', content: 'check();' }],
      ['Edit', { file_path: 'shop/a.js', old_string: 'one', new_string: 'two' }],
    ];
    const project = withYaml(graders, rest, files);
    const { json, requests } = await pawlWith(
      (body) => (turnOf(body) ? 'Done.' : { tools }),
      project,
      'eval --json --runs 1',
    );
    expect(
      requests
        .at(-1)
        .messages[2].content.slice(0, 3)
        .map(({ content }) => content),
    ).toEqual([
      '/home/dev/project/shop/a.js',
      "/home/dev/project/shop/a.js:1:one('[redacted]');",
      'File does not exist.',
    ]);
    expect(json.cases[0].with.graders.map(({ passed }) => passed)).toEqual([1, 0, 1, 1, 1, 0]);
    expect(json.cases[0].with.score.mean).toBe(0.5);
    expect(project.git('status', '--porcelain')).toBe('');
  });

  const responses = (body) => [...promptOf(body).matchAll(/## Response (\w)\n\n```\n(.*?)\n```/gs)];
  const fairJudge = (body) =>
    JSON.stringify(
      Object.fromEntries(
        responses(body).map(([, label, text]) => [label, { reason: 'Seen.', pass: text.includes('SUMMARY') }]),
      ),
    );

  test('the judge sees both arms under neutral labels, shuffled, with no sign of the skill', async () => {
    const candidate = (body) =>
      body.tools && turnOf(body) === 0
        ? { tools: [['Skill', { skill: 'brief-notes' }]] }
        : `${hasSkill(body) ? 'Using brief-notes. ' : ''}${obeys(body)}`;
    const judged = [1, 2, 3, 4].map(() => ({ type: 'llm', criteria: 'It opens well.', focus: 'trace' }));
    const answer = (body) => (body.output_config ? fairJudge(body) : candidate(body));
    const { json, requests } = await pawlWith(answer, withYaml([loads, ...judged]), 'eval --json');
    const judging = requests.filter((body) => body.output_config);
    expect(judging.map(({ model }) => model)).toEqual(Array(4).fill('claude-opus-5-6'));
    expect(responses(judging[0]).map(([, label]) => label)).toEqual([...'ABCDEFGHIJ']);
    expect(judging.map(promptOf).join()).not.toMatch(/skill|brief-notes|without/i);
    // Four equal orders would come by chance once in sixteen million.
    expect(new Set(judging.map(promptOf)).size).toBeGreaterThan(1);
    expect(json.cases[0]).toMatchObject({ with: { passed: 5 }, without: { passed: 0 }, conclusion: 'helps' });
    expect(JSON.stringify(requests.filter((body) => !body.output_config))).not.toContain('opens well');
  });

  test('a judge that leaves a response out grades none', async () => {
    const answer = (body) => (body.output_config ? '{"A":{"reason":"","pass":true}}' : 'Notes.');
    const { code, out } = await pawlWith(answer, withYaml([{ type: 'llm', criteria: 'Good.' }]), 'eval --runs 1');
    expect([code, out]).toEqual([2, expect.stringContaining('did not grade every response')]);
  });
});

test('an interrupted job keeps its finished runs, an edit does not reuse them, and a complete job starts afresh', async () => {
  const project = withCase();
  setReview(project, { concurrency: 1 });
  let child;
  const api = await startApi((body, n) => (n === 5 ? child.kill('SIGINT') && never() : obeys(body)));
  try {
    const first = await pawlAt(api, project, 'eval', { started: (process) => (child = process) });
    expect([first.code, first.err]).toEqual([
      2,
      expect.stringContaining('Interrupted. 4 of 10 runs finished and are kept'),
    ]);
    project.write({ 'draft/SKILL.md': `${SKILL}More.\n` });
    expect((await pawlAt(api, project, 'eval --dry-run --json --skill draft')).json.kept).toBe(2);
    expect((await pawlAt(api, project, 'eval --json')).json.cases[0].conclusion).toBe('helps');
    expect(api.requests).toHaveLength(11);
    expect((await pawlAt(api, project, 'eval --dry-run --json')).json.kept).toBe(0);
  } finally {
    api.close();
  }
});

describe('finding cases', () => {
  const dry = (project, ...args) => project.json(['eval', '--dry-run', ...args]);

  test.each([
    ['brief-notes'],
    ['opening'],
    ['.claude/skills/brief-notes'],
    ['.claude/skills/brief-notes/SKILL.md'],
    [CASE],
    ['evals'],
    ['.'],
  ])('by %s', (target) => expect(dry(withCase(), target)).toMatchObject({ cases: 1, runs: 10 }));

  test("inside the skill's own folder, outside git, saved with CRLF and a BOM", async () => {
    const saved = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
    const files = {
      'SKILL.md': SKILL,
      'evals/one/Prompt.md': fronted({ runs: 1 }, PROMPT),
      'evals/one/graders/a.md': OPENS,
    };
    const project = makeProject(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, saved(text)])), {
      init: false,
    });
    const { json } = await pawlWith(obeys, project, 'eval --json');
    expect(json.cases[0]).toMatchObject({ skill: 'brief-notes', with: { passed: 1 }, without: { passed: 0, runs: 1 } });
  });

  test("a draft takes the skill's place with its side files, and no grader is in reach", async () => {
    const folder = '.claude/skills/brief-notes';
    const project = withCase({
      'draft.md': 'Open with a joke.',
      [`${CASE}/prompt.md`]: '/tmp is full. Say so.',
      [`${CASE}/graders/a.md`]: OPENS,
      [`${folder}/style.md`]: 'Plain.',
      [`${folder}/checks/one/prompt.md`]: PROMPT,
      [`${folder}/checks/one/graders/a.md`]: OPENS,
    });
    const answer = (body) => (turnOf(body) ? 'Done.' : { tools: [['Glob', { pattern: '**', path: '/' }]] });
    const { json, requests } = await pawlWith(answer, project, 'eval --json --runs 1 --skill draft.md');
    const last = requests.findLast(({ system }) => system[0].text.includes('a joke'));
    expect([json.cases[0].skill, promptOf(last)]).toEqual(['brief-notes', '/tmp is full. Say so.']);
    expect(last.messages[2].content[0].content).toBe('/home/dev/.claude/skills/brief-notes/style.md');
  });

  test('a typed skill is loaded, and its name is kept from the control', async () => {
    const project = withCase({ [`${CASE}/prompt.md`]: `/mine:brief-notes ${PROMPT}`, [`${CASE}/graders/a.md`]: OPENS });
    const { requests } = await pawlWith(obeys, project, 'eval --runs 1');
    expect(requests.map(promptOf)).toEqual([PROMPT, PROMPT]);
  });
});

describe('bad input', () => {
  const grader = (front) => ({ [`${CASE}/graders/a.md`]: fronted(front) });

  test.each([
    ['no grader', {}, 'eval', 'has no grader'],
    ['a misspelt key', grader({ type: 'regex', patern: 'x' }), 'eval', 'a.md:2 patern is not a known key'],
    ['a bad pattern', grader({ type: 'regex', pattern: '(' }), 'eval', 'has a bad pattern'],
    ['max without min', grader({ type: 'tool_used', tool: 'Read', max: 0 }), 'eval', 'can never pass'],
    ['a shell', grader({ type: 'tool_used', tool: 'Bash' }), 'eval', 'needs the Bash tool'],
    ['a wrong name', undefined, 'eval breif-notes', 'Did you mean brief-notes?'],
    ['no runs', undefined, 'eval --runs 0', 'from 1 to 50'],
    ['an ignored skill', { '.gitignore': '.claude\n', [`${CASE}/graders/a.md`]: OPENS }, 'eval', 'never sent'],
  ])('%s is exit 2 before any call', async (_, files, args, why) => {
    const { code, err, requests } = await pawlWith('x', withCase(files), args);
    expect([code, requests.length, err]).toEqual([2, 0, expect.stringContaining(why)]);
  });

  test('no key, and a refused key, name the variable', async () => {
    const none = await pawlWith('x', withCase(), 'eval', { env: { ANTHROPIC_API_KEY: '' } });
    const refused = await pawlWith({ status: 401 }, withCase(), 'eval');
    for (const { code, err } of [none, refused])
      expect([code, err]).toEqual([2, expect.stringContaining('ANTHROPIC_API_KEY')]);
    expect(refused.requests.length).toBeLessThanOrEqual(4);
  });
});
