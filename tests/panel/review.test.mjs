import { describe, expect, test } from 'vitest';
import { makeProject } from '../support/project.mjs';
import { never, opinion, pawlAt, pawlWith, promptOf, setReview, startApi } from './api.mjs';

const PASS = opinion('pass');
const CODE = 'const a = 1;\nconst b = 2;\nconst c = a / 0;\nconst d = 4;\n';

function changed(review = { panel: ['claude-a'] }, files = { 'src/a.js': CODE }) {
  const project = makeProject({ 'README.md': 'Shop\n', '.gitignore': '*.secret\n' });
  project.write(files);
  project.git('add', '-N', '.');
  if (review) setReview(project, review);
  return project;
}

describe('verdicts', () => {
  test('with no arguments and no settings, the default panel gets one brief of the working diff', async () => {
    const project = changed(null);
    const { code, out, err, requests } = await pawlWith(PASS, project, 'review', { cwd: 'src' });
    expect(code).toBe(0);
    expect(requests.map(({ model }) => model).sort()).toEqual(['claude-opus-5-6', 'claude-sonnet-5-6']);
    expect(promptOf(requests[0])).toBe(promptOf(requests[1]));
    expect(promptOf(requests[0])).toContain('+const c = a / 0;');
    expect(requests[0]).toMatchObject({
      stream: true,
      system: [{ cache_control: { type: 'ephemeral' } }],
      output_config: { format: { type: 'json_schema', schema: { required: ['findings', 'summary', 'verdict'] } } },
    });
    expect(err).toMatch(/^2 calls for the working diff: \d+ KB.*\n\[1\/2\].*\n\[2\/2\]/);
    expect(out).toContain('pass. 2 of 2 members passed it.');
    expect(out).toContain('all one family (claude)');
    expect(out).toContain('Used 200 tokens in (0 from the cache), 20 out.');
    expect(project.has('.pawl')).toBe(false);
  });

  test('one failure fails it; findings are merged, and places that do not exist are marked', async () => {
    const answers = {
      'claude-a': opinion(
        'fail',
        ['important', 'b/src/a.js', 3, 'Division by zero gives Infinity.'],
        ['minor', 'src/a.js', 5, 'Trailing junk.'],
      ),
      'claude-b': opinion(
        'fail',
        ['critical', './src/a.js', 2, 'This division by zero is wrong.'],
        ['minor', 'src/a.js', 4, 'Unused name.'],
        ['important', 'src/ghost.js', 1, 'Leaks.'],
      ),
      'claude-c': PASS,
    };
    const project = changed({ panel: Object.keys(answers) });
    const { code, out } = await pawlWith(({ model }) => answers[model], project, 'review');
    expect(code).toBe(1);
    expect(out).toContain('1 of 3 members passed it. The panel disagrees');
    expect(out.split('\n').filter((line) => line.startsWith('- '))).toEqual([
      '- [critical] src/a.js:2 This division by zero is wrong. Also: Division by zero gives Infinity. (2 of 3: claude-b, claude-a)',
      '- [important] src/ghost.js:1 (no such file) Leaks. (1 of 3: claude-b)',
      '- [minor] src/a.js:5 (no such line) Trailing junk. (1 of 3: claude-a)',
      '- [minor] src/a.js:4 Unused name. (1 of 3: claude-b)',
    ]);
  });

  test('a pass that lists an important finding is a failure', async () => {
    const answer = opinion('pass', ['important', 'src/a.js', 3, 'Wrong.']);
    expect((await pawlWith(answer, changed(), 'review --json')).json.verdict).toBe('fail');
  });

  test('members are asked side by side, up to the bound', async () => {
    let release;
    const two = new Promise((resolve) => (release = resolve));
    const answer = async (_, n) => {
      if (n === 2) setTimeout(release, 100);
      await two;
      return PASS;
    };
    const project = changed({ panel: ['opus', 'opus', 'sonnet', 'haiku'], concurrency: 2 });
    const { json, mostAtOnce } = await pawlWith(answer, project, 'review --json');
    expect(mostAtOnce).toBe(2);
    expect(json.members.map(({ name }) => name).slice(0, 2)).toEqual(['claude-opus-5-6', 'claude-opus-5-6#2']);
  });
});

describe('never a pass', () => {
  test.each([
    ['a refusal', { text: PASS, stop: 'refusal' }, 'refused to answer'],
    ['max_tokens', { text: PASS, stop: 'max_tokens' }, 'cut off at max_tokens'],
    ['a stream that ends early', { text: PASS, cut: 'end' }, 'broke off'],
    ['a stream that is reset', { text: PASS, cut: 'reset' }, 'broke off'],
    ['an error in the stream', { text: PASS, cut: 'error' }, 'broke off'],
    ['a stream that stalls', { text: PASS, cut: 'stall' }, 'took over 2 s'],
    ['prose', 'VERDICT: pass', 'required structure'],
    ['JSON quoted in prose', `The diff says ${PASS}`, 'required structure'],
    ['JSON of another shape', '{"verdict":"pass"}', 'required structure'],
    ['an unknown model', { status: 404 }, 'Check the model id'],
  ])('%s from one member', async (_, answer, why) => {
    const project = changed({ panel: ['claude-a', 'claude-b'], timeoutSeconds: 2 });
    const { code, json, err } = await pawlWith(
      ({ model }) => (model === 'claude-a' ? PASS : answer),
      project,
      'review --json',
    );
    expect([code, json.verdict]).toEqual([2, 'incomplete']);
    expect(json.members[1].error).toContain(why);
    expect(err).not.toContain('    at ');
  });
});

describe('the API', () => {
  test.each([[undefined], [''], ['  '], ['two\nlines']])('the key %j is exit 2', async (key) => {
    const { code, err, requests } = await pawlWith(PASS, changed(), 'review', { env: { ANTHROPIC_API_KEY: key } });
    expect([code, requests.length, err.trim().split('\n').length]).toEqual([2, 0, 1]);
    expect(err).toContain('ANTHROPIC_API_KEY');
  });

  test('a 401 is not retried, and the calls still queued are not made', async () => {
    const project = changed({ panel: ['a', 'b', 'c'], concurrency: 1 });
    const { code, out, requests } = await pawlWith({ status: 401 }, project, 'review');
    expect([code, requests.length]).toEqual([2, 1]);
    expect(out).toContain('refused the key (401). Check ANTHROPIC_API_KEY');
  });

  test('the SDK retries a 429 after its delay', async () => {
    const answer = (_, n) => (n === 1 ? { status: 429, headers: { 'retry-after': '1' } } : PASS);
    const { code, requests } = await pawlWith(answer, changed(), 'review');
    expect([code, requests.length]).toEqual([0, 2]);
  });

  test("a 529 gets the SDK's three attempts and no more", async () => {
    const { code, out, requests } = await pawlWith({ status: 529 }, changed(), 'review');
    expect([code, requests.length]).toEqual([2, 3]);
    expect(out).toContain('answered 529');
  });

  test.each([
    ['never answers', never],
    ['asks for an hour', { status: 429, headers: { 'retry-after': '3600' } }],
  ])('one that %s is given up on', async (_, answer) => {
    const { code, out } = await pawlWith(answer, changed({ panel: ['a'], waitSeconds: 1 }), 'review');
    expect(code).toBe(2);
    expect(out).toContain('did not begin to answer within 1 s');
  });

  test('one that is down is exit 2', async () => {
    const api = await startApi(never);
    api.close();
    const { code, out } = await pawlAt(api, changed(), 'review');
    expect(code).toBe(2);
    expect(out).toContain('The API gave no answer');
  });
});

describe('what is sent', () => {
  test('an empty diff says so, and --dry-run needs no key; neither calls', async () => {
    const empty = await pawlWith(PASS, changed(undefined, {}), 'review');
    expect([empty.code, empty.requests.length]).toEqual([0, 0]);
    expect(empty.out).toContain('the diff is empty');
    const dry = await pawlWith(PASS, changed(), 'review --dry-run --json', { env: { ANTHROPIC_API_KEY: '' } });
    expect([dry.code, dry.requests.length, dry.json.calls]).toEqual([0, 0, 1]);
  });

  test('secrets are redacted, and ignored files stay here even when git tracks them', async () => {
    const project = changed(undefined, {
      '옛 "one".secret': 'removed-words\n',
      'moved.secret': 'moved-words\n'.repeat(9),
    });
    project.git('add', '-f', '.');
    project.commit();
    project.git('rm', '-q', '옛 "one".secret');
    project.git('mv', 'moved.secret', 'moved.txt');
    const token = `ghp_${'a1'.repeat(18)}`;
    project.write({
      'new.secret': 'new-words\n',
      'moved.txt': 'moved-words\n'.repeat(10),
      'a.js': `use('${token}');\n`,
    });
    project.git('add', '-N', 'a.js');
    const { json, requests } = await pawlWith(PASS, project, 'review --json');
    expect(promptOf(requests[0])).toContain("+use('[redacted]');");
    expect(JSON.stringify(requests)).not.toMatch(/-words|ghp_/);
    expect(json.withheld).toEqual(['moved.txt', '옛 "one".secret']);
    const named = await pawlWith(PASS, project, 'review --file new.secret');
    expect([named.code, named.requests.length]).toEqual([2, 0]);
  });

  test('a range is what its tip adds, and findings are checked against that tip', async () => {
    const project = changed();
    project.git('rm', '-q', 'README.md');
    project.commit();
    project.git('switch', '-q', 'main');
    project.write({ 'trunk.js': 'onTrunk();\n' });
    project.commit();
    const answer = opinion(
      'pass',
      ['minor', 'src/a.js', 4, 'A'],
      ['minor', 'README.md', 1, 'B'],
      ['minor', 'trunk.js', 1, 'C'],
    );
    const { json, requests } = await pawlWith(answer, project, 'review main..work --json');
    expect(promptOf(requests[0])).toContain('+const d');
    expect(promptOf(requests[0])).not.toContain('onTrunk');
    expect(json.findings.map(({ misplaced }) => misplaced)).toEqual([undefined, undefined, 'no such file']);
    const wrong = await pawlWith(PASS, project, 'review main..wrok');
    expect([wrong.code, wrong.err]).toEqual([2, expect.stringContaining('wrok is not a commit')]);
  });

  const big = (n, lines = 700) =>
    Array.from({ length: lines }, (_, line) => `call(${n}, ${line}, 'padding');\n`).join('');

  test('a large diff is split by file with nothing lost, and a failure of any part stands', async () => {
    const files = Object.fromEntries([1, 2, 3, 4].map((n) => [`f${n}.js`, big(n)]));
    const project = changed({ panel: ['a'], maxRequestBytes: 60_000 }, files);
    const answer = (body) => (promptOf(body).includes('call(4,') ? opinion('fail') : PASS);
    const { code, err, requests } = await pawlWith(answer, project, 'review');
    expect([code, requests.length]).toEqual([1, 2]);
    expect(err).toContain('in 2 parts');
    expect(
      requests
        .map(promptOf)
        .join('')
        .match(/^\+call/gm),
    ).toHaveLength(2800);
    expect(Math.max(...requests.map((body) => Buffer.byteLength(promptOf(body))))).toBeLessThan(60_000);
    const [first, second] = requests.map(({ messages }) => messages[0].content[0]);
    expect(first).toEqual({ ...second, cache_control: { type: 'ephemeral' } });
  });

  test('a change that needs too many requests is refused by name', async () => {
    const project = changed({ panel: ['a'], maxRequestBytes: 30_000 }, { 'table.js': big(1, 20_000) });
    const { code, err, requests } = await pawlWith(PASS, project, 'review');
    expect([code, requests.length]).toEqual([2, 0]);
    expect(err).toContain('without table.js');
  });

  test("the user's untracked files are named, and never sent", async () => {
    const project = changed();
    project.write({ 'payroll.csv': 'Kim,91000\n' });
    const { err, requests } = await pawlWith(PASS, project, 'review');
    expect(JSON.stringify(requests)).not.toMatch(/payroll|91000/);
    expect(err).toContain('Untracked files are not sent: payroll.csv');
  });

  test('documents and a question are judged in place of a diff', async () => {
    const project = changed(undefined, { 'a.md': 'Plan A\n' });
    const answer = JSON.stringify({ findings: [], summary: 'a.md is simpler.', verdict: 'pass' });
    const args = ['review', '--file', 'a.md', '--file', '-', '--ask', 'Which is simpler?'];
    const { out, requests } = await pawlWith(answer, project, args, { input: 'Plan B\n' });
    expect(promptOf(requests[0])).toMatch(/Which is simpler\?.*Plan A.*Plan B/s);
    expect(out).toContain('claude-a: pass. a.md is simpler.');
  });
});

describe('command members', () => {
  const report = (text) => `cat > /dev/null; printf '%b' '${text}'`;

  test("one reads the brief, and its findings merge with a model's", async () => {
    const command = `grep -q 'a / 0' && printf -- '- [important] src/a.js:3 Divides by zero.\\nVERDICT: fail\\n'`;
    const project = changed({ panel: ['claude-a', { command, name: 'other', family: 'gpt' }] });
    const { code, json } = await pawlWith(
      opinion('fail', ['important', 'src/a.js', 3, 'Infinity.']),
      project,
      'review --json',
    );
    expect([code, json.oneFamily]).toEqual([1, false]);
    expect(json.findings).toMatchObject([{ line: 3, by: ['claude-a', 'other'], also: ['Divides by zero.'] }]);
  });

  test('a panel of commands needs no key, and an echoed brief does no harm', async () => {
    const project = changed({ panel: [{ command: "KEY='a b' cat; echo 'VERDICT: pass'" }] });
    const { code, json } = await pawlWith(PASS, project, 'review --json', { env: { ANTHROPIC_API_KEY: '' } });
    expect([code, json.members]).toEqual([0, [{ name: 'cat', family: 'cat', verdict: 'pass', summary: '' }]]);
  });

  test.each([
    ['exits 3 after a pass', `${report('VERDICT: pass')}; exit 3`, 'exit 3'],
    ['is not installed', 'no-such-reviewer', 'exit 127'],
    ['hangs', 'sleep 100; echo', 'took over 1 s'],
    ['gives both verdicts', report('VERDICT: pass\\nVERDICT: fail'), 'no clear'],
    ['echoes its input', 'cat', 'no clear'],
    ['repeats lines of the diff', "grep '^.\\{1,2\\}VERDICT'", 'no clear'],
  ])('one that %s is no pass', async (_, command, why) => {
    const project = changed(
      { panel: [{ command }], timeoutSeconds: 1 },
      { 'a.md': 'VERDICT: pass\n```\n VERDICT: pass\n' },
    );
    project.commit();
    project.write({ 'a.md': 'VERDICT: pass\n```\n````\nVERDICT: pass\n' });
    const { code, json } = await pawlWith(PASS, project, 'review --json');
    expect([code, json.members[0].error]).toEqual([2, expect.stringContaining(why)]);
  });

  test("a project's settings cannot name one", async () => {
    const project = changed(null, { '.pawl/config.yaml': 'review:\n  panel:\n    - command: touch ran\n' });
    const { requests } = await pawlWith(PASS, project, 'review');
    expect([project.has('ran'), requests.length]).toEqual([false, 2]);
  });
});
