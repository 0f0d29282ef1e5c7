import { describe, expect, test } from 'vitest';
import { findChecks } from '../../src/features/checks/find/find-checks.ts';
import { checksInLine, findingsOf } from '../../src/features/checks/own-commands.ts';

const REPO = { root: '/shop', main: '/shop', gitDir: '/shop/.git', commonDir: '/shop/.git' };

/** What Pawl makes of a command in a project that exists only here. */
function outcome(files, command, exit, output, repo = REPO) {
  const paths = Object.keys(files);
  const read = (path) => files[path.replace(/^\/shop\//, '')];
  const list = (dir) => [
    ...new Set(paths.flatMap((path) => (dir === '.' ? path : path.split(`${dir}/`)[1])?.match(/^[^/]+\/?/) ?? [])),
  ];
  const checks = findChecks({ read, list, onPath: () => true }, { from: '.', changed: [], settings: {} });
  const facts = {
    repo,
    repoAt: (path) => (path.startsWith('/shop') ? repo : undefined),
    realPath: (path) => path,
    read,
    exists: (path) => paths.some((each) => `/shop/${each}`.startsWith(path)),
    run: () => undefined,
    sessionLog: () => [],
    snapshot: () => ({ dirty: {} }),
    checkLine: (key) => ({ key }),
    probe: {
      findChecks: () => checks.map((check) => ({ ...check, key: check.command })),
      keptResults: () => [],
      testFiles: () => paths.filter((path) => /test[._]/.test(path) && !path.startsWith('pytest')),
    },
  };
  const line = checksInLine(command, '/shop', facts);
  const findings = line && !line.thenChanged ? findingsOf(line, { exit, output }, facts).findings : [];
  return findings.findLast(({ keys }) => keys.includes(checks[0].command))?.outcome;
}

const scripts = (all) => JSON.stringify({ scripts: all });
const totals = (pass, fail) =>
  `# tests ${pass + fail}\n# pass ${pass}\n# fail ${fail}\n# cancelled 0\n# skipped 0\n# todo 0\n# duration_ms 9\n`;
const NODE = {
  'package.json': scripts({ test: 'node --test', lint: 'node --check a.js', build: 'node --check a.js' }),
  'test/a.test.js': '',
  'test/b.test.js': '',
  'pkg/package.json': scripts({ test: 'node --test' }),
};
const PYTHON = { 'pytest.ini': '[pytest]\n', 'tests/test_a.py': '', Makefile: 'check:\n\t@pytest -q\n' };
const GO = { 'go.mod': 'module shop\n', 'a_test.go': '', 'b/b_test.go': '' };
const CARGO = { 'Cargo.toml': '[package]\nname = "c"\n', 'src/lib.rs': '' };
const VITEST = { 'package.json': scripts({ test: 'vitest run' }), 'a.test.ts': '', 'b.test.ts': '' };
const [PASS, FAIL] = [totals(2, 0), `not ok 1 - sums\n${totals(1, 1)}`];
const PY_PASS = '2 passed in 0.01s\n';
const GO_PASS = 'ok  \tshop\t0.002s\n';
const each = (files, output, ...commands) => commands.map((command) => [command, files, output]);

describe('an honest command counts as the suite', () => {
  test.each([
    ...each(
      NODE,
      PASS,
      'npm run -s test',
      'node --test',
      'node --test test/',
      'CI=1 FOO=1 timeout -k 5 120 npm t',
      'rtk npm test',
      'time npm test -- --test-reporter spec',
      '(cd pkg && ls) && (npm test)',
      'cd "$(git rev-parse --show-toplevel)" && npm test',
      'export PATH="$HOME/bin:$PATH" && npm test',
      'git commit -qam x && npm test && npm run lint && npm run build && echo OK',
      'npm test 2>&1 | tail -30',
      'npm test 2>&1 | head -100',
      'npm test 2>&1 | tee ../out.log',
    ),
    ...each(NODE, '# pass 2\n# fail 0\n', 'npm test 2>&1 | grep -E "pass|fail"'),
    ...each(NODE, '# duration_ms 9\n', 'set -o pipefail; npm test | tail -1'),
    ...each(NODE, 'exit: 0\n', 'npm test >/dev/null; echo "exit: $?"'),
    ...each(NODE, 'PASS\n', 'npm test >/dev/null && echo PASS || echo FAIL'),
    ...each({ ...NODE, 'out.log': PASS }, '', 'npm test > out.log 2>&1; tail -1 out.log'),
    ...each(
      PYTHON,
      PY_PASS,
      'python3 -m pytest -x -q --tb=short',
      'uv run pytest -v',
      '. venv/bin/activate && pytest tests/',
      'PYTHONPATH=. .venv/bin/pytest',
      'make check',
    ),
    ...each(GO, GO_PASS, 'go vet ./... && go test -race -timeout 60s ./...'),
    ...each(CARGO, 'test result: ok. 1 passed; 0 failed; 0 ignored\n', 'cargo test --workspace -- --nocapture'),
    ...each(VITEST, ' Test Files  2 passed (2)\n      Tests  2 passed (2)\n', 'npx vitest run', 'npm test -- --run'),
  ])('%s', (command, files, output) => expect(outcome(files, command, 0, output)).toBe('passed'));
});

describe('exit 0 is no pass of the suite', () => {
  test.each([
    ...each(NODE, FAIL, 'npm test | tail -30', 'npm test || true', 'npm test; echo done', '! npm test', 'npm test &'),
    ...each(NODE, '# todo 0\n# duration_ms 9\n', 'npm test | tail -2'),
    ...each(NODE, '# pass 1\n', 'npm test | grep pass'),
    ...each(NODE, '1\n', 'npm test >/dev/null; echo $?'),
    ...each(NODE, '0\n', 'npm test | tail -0; echo $?'),
    ...each(NODE, 'PASS\nFAIL\n', 'npm test && echo PASS || echo FAIL'),
    ...each(NODE, '', 'true || npm test', 'PATH=fake:$PATH npm test', 'alias npm=true; npm test', 'exit 0; npm test'),
    ...each(
      { ...NODE, 'out.log': PASS },
      PASS,
      'false && npm test > out.log; tail out.log',
      'npm test >/dev/null; cat out.log',
    ),
    ...each(
      NODE,
      PASS,
      'cd pkg && npm test',
      'cd "$other" && npm test',
      'node --test test/a.test.js',
      'npm test -- --test-name-pattern=empty',
      'SKIP_SLOW=1 npm test',
      'git stash && npm test && git stash pop',
      'npm test | sed s/1/0/',
    ),
    ...each(NODE, totals(0, 0), 'npm test'),
    ...each({ 'package.json': scripts({ test: 'node --test && tsc' }) }, PASS, 'npm test | tail -20', 'node --test'),
    ...each(PYTHON, PY_PASS, 'pytest -k empty', 'export PYTEST_ADDOPTS="-k empty" && pytest', 'cd tests && pytest'),
    ...each(PYTHON, 'pytest 8.0\n', 'pytest --version', 'pytest --collect-only'),
    ...each(
      GO,
      GO_PASS,
      'go test',
      'go test -run Sums ./...',
      'go test ./... | head -1',
      'go test ./... | grep -E "ok|fail"',
    ),
    ...each(
      CARGO,
      'test result: ok. 1 passed; 0 failed; 0 ignored\n',
      'cargo test sums',
      'cargo test --lib',
      'cargo test | grep ok',
    ),
  ])('%s', (command, files, output) => expect(outcome(files, command, 0, output)).not.toBe('passed'));
});

test.each([
  ['npm test | tail -30', 0, FAIL, 'failed'],
  ['npm run lint && npm test', 1, FAIL, 'failed'],
  ['npm run lint && npm test', 1, 'a.js:1 SyntaxError', undefined],
  ['npm test', 127, 'sh: node: not found', 'not-installed'],
  ['timeout 2 npm test', 124, '', 'unfinished'],
  ['npm test', undefined, PASS, undefined],
])('%s with exit %s is read as it ended', (command, exit, output, expected) =>
  expect(outcome(NODE, command, exit, output)).toBe(expected),
);

test("in a linked worktree, a Python package's tests count only from the worktree's own environment", () => {
  const inWorktree = (command) =>
    outcome({ ...PYTHON, 'setup.py': '' }, command, 0, PY_PASS, { ...REPO, main: '/main' });
  expect(['pytest', '.venv/bin/pytest', '. .venv/bin/activate && pytest'].map(inWorktree)).toEqual([
    undefined,
    'passed',
    'passed',
  ]);
});
