import { describe, expect, test } from 'vitest';
import { findChecks } from '../../../src/features/checks/find/find-checks.ts';

/** The checks of a made-up repository. A file given as an object is JSON. */
function find(tree, { from = '.', changed = [], settings = {}, installed = '', reads = [] } = {}) {
  const under = (dir) =>
    Object.keys(tree).flatMap((path) =>
      dir === '.' ? path : path.startsWith(`${dir}/`) ? path.slice(dir.length + 1) : [],
    );
  const files = {
    read: (path) => reads.push(path) && (typeof tree[path] === 'object' ? JSON.stringify(tree[path]) : tree[path]),
    list: (dir) => [...new Set(under(dir).map((path) => path.replace(/\/.*/, '/')))],
    onPath: (program) => `npm make python3 ${installed}`.split(' ').includes(program),
  };
  return findChecks(files, { from, changed, settings });
}
const shown = (...args) => find(...args).map(({ name, dir, command }) => `${name} ${dir} ${command}`);
const main = (...args) => find(...args).find(({ kind }) => kind === 'test')?.command;
const scripts = (scripts, more) => ({ scripts, ...more });
const JEST = scripts({ test: 'jest' });
const CLASSIC = 'import unittest\nclass A(unittest.TestCase):\n  pass\n';
const PYTEST = '[tool.pytest.ini_options]\n';
const CMAKE = 'project(a C)\nenable_testing()\n';
const workflow = (...steps) => `jobs:\n  a:\n    steps:\n${steps.map((step) => `      - ${step}\n`).join('')}`;

test.each([
  ['npm test', { 'package.json': JEST }],
  ['pnpm test', { 'package.json': { ...JEST, packageManager: 'pnpm@9.0.0' } }],
  ['yarn test', { 'package.json': `\ufeff${JSON.stringify(JEST)}`, 'yarn.lock': '' }],
  ['bun run test', { 'package.json': JEST, 'bun.lock': '', 'deno.json': {} }],
  ['npm test', { 'package.json': JEST, 'yarn.lock': '', 'node_modules/a': '' }],
  ['pnpm test', { 'package.json': scripts({ test: 'pnpm lint && jest' }), 'pnpm-lock.yaml': '', 'node_modules/a': '' }],
  ['npm run test:ci', { 'package.json': scripts({ test: 'jest --watchAll', 'test:ci': 'jest --watchAll=false' }) }],
  ['npx --no-install vitest run', { 'package.json': { devDependencies: { vitest: '1' } }, 'a.test.ts': '' }],
  [undefined, { 'package.json': scripts({ test: 'echo "Error: no test specified" && exit 1' }) }],
  [undefined, { 'package.json': '{"scripts": ', 'README.md': '' }],
  ['deno task test', { 'deno.jsonc': '// tasks\n{"tasks": {"test": {"command": "deno test"}}}' }],
  ['pytest', { 'pyproject.toml': PYTEST, 'tox.ini': '' }, 'pytest tox'],
  ['tox -e py', { 'tox.ini': 'commands = pytest' }, 'tox'],
  ['hatch test', { 'pyproject.toml': `${PYTEST}[tool.hatch.envs.hatch-test]` }, 'hatch'],
  ['poetry run pytest', { 'pyproject.toml': PYTEST, 'poetry.lock': '' }, 'poetry'],
  ['uv run pytest', { 'pyproject.toml': '[dependency-groups]\ndev = ["pytest"]', 'uv.lock': '' }, 'uv'],
  [
    'uv run --extra qa pytest',
    { 'pyproject.toml': '[project.optional-dependencies]\na = ["b"]\nqa = [\n "pytest>=8",\n]', 'uv.lock': '' },
    'uv',
  ],
  ['.venv/bin/python -m pytest', { 'pyproject.toml': PYTEST, 'uv.lock': '', '.venv/bin/pytest': '' }, 'pytest'],
  ['python3 -m unittest', { 'tox.ini': '', 'tests/__init__.py': '', 'tests/test_a.py': CLASSIC }],
  ['python3 -m unittest discover -s tests', { 'a.py': '', 'tests/test_a.py': CLASSIC }],
  ['python3 -m pytest', { 'setup.py': '', 'tests/test_a.py': CLASSIC, 'tests/test_b.py': 'def test_b(): pass' }],
  ['python3 -m web.test', { 'tox.ini': 'commands =\n  python -bb -m web.test {posargs}', 'web/test/a_test.py': '' }],
  ['python3 manage.py test', { 'manage.py': '' }],
  ['python3 tests/runtests.py', { 'pyproject.toml': '', 'tests/runtests.py': '', 'package.json': JEST, 'a.js': '' }],
  ['cargo test', { 'Cargo.toml': '[package]' }],
  ['go test ./...', { 'go.mod': '', Makefile: 'test:\n\tgo test' }],
  ['./mvnw test', { 'pom.xml': '', mvnw: '' }],
  ['mvn test', { 'pom.xml': '', 'build.gradle': '' }, 'mvn'],
  ['./gradlew check', { gradlew: '', 'core/src/commonMain/A.kt': '' }],
  ['dotnet test', { 'src/A/A.csproj': '', 'tests/A/A.csproj': 'xunit' }],
  ['dotnet test A.sln', { 'A.sln': '', 'Build.csproj': '' }],
  ['mix test', { 'mix.exs': '', 'lib/a.ex': '', 'package.json': JEST, 'assets/a.js': '', 'assets/b.js': '' }],
  ['bin/rails test', { Gemfile: '', 'bin/rails': '', 'config/application.rb': '' }],
  ['bundle exec rspec', { Gemfile: '', '.rspec': '' }],
  ['bundle exec rake test', { Gemfile: '', Rakefile: '', 'test/a.rb': '' }],
  ['composer test', { 'composer.json': scripts({ test: ['phpunit'] }) }],
  ['vendor/bin/phpunit', { 'composer.json': {}, 'phpunit.xml.dist': '' }],
  ['flutter test', { 'packages/a/pubspec.yaml': '  sdk: flutter', 'packages/a/test/a.dart': '' }],
  ['swift test', { 'Package.swift': '', 'CMakeLists.txt': CMAKE }],
  ['bazel test //...', { 'MODULE.bazel': '' }],
  ['meson setup .pawl-meson && meson test -C .pawl-meson --print-errorlogs', { 'meson.build': "test('a', a)" }],
  ['make test', { Makefile: 'test: a\r\n\t./a\r\n' }],
  [undefined, { Makefile: 'test:\n\t@echo none\n' }],
  ['just test', { justfile: 'test *args:\n  ./a\n' }],
  ['./ci/run-tests.sh', { 'ci/run-tests.sh': './a', '.github/workflows/a.yml': workflow('run: ./ci/run-tests.sh') }],
  ['bats test', { '.gitlab-ci.yml': 'unit:\n  script:\n    - bats test/a.bats\n    - bats test\n' }],
  [
    undefined,
    { '.github/workflows/a.yml': workflow('run: bats ${{ matrix.a }}'), '.github/workflows/b.yml': 'run: [test' },
  ],
])('the main suite is %s (%#)', (command, tree, installed) => {
  expect(main(tree, { installed })).toBe(command);
});

test('CMake configures and builds in a folder that ignores itself, with the tests switched on', () => {
  const options = ['A_BUILD_TESTS', 'A_FUZZ_TESTS', 'DISABLE_TESTS', 'ENABLE_SSL_TESTS', 'A_UTILS', 'A_VALGRIND'].map(
    (name) => `option(${name} "x" OFF)\n`,
  );
  const tree = {
    'CMakeLists.txt': `${CMAKE}${options.join('')}if(A_UTILS)\nadd_library(u u.c)\nendif()`,
    'tests/CMakeLists.txt': 'if (A_UTILS)\nendif()\nif(A_VALGRIND)\nendif()',
    Makefile: 'test:\n\t./demo',
  };
  expect(main(tree, { changed: ['tests/a.c'] }).split(' && ')).toEqual([
    'mkdir -p .pawl-build',
    "echo '*' >> .pawl-build/.gitignore",
    'cmake -S . -B .pawl-build -DA_BUILD_TESTS=ON -DA_UTILS=ON',
    'cmake --build .pawl-build -j 4',
    'ctest --test-dir .pawl-build --output-on-failure',
  ]);
});

test.each([
  ['A_DEV', 'option(A_DEV "Build tests, and warn more" OFF)'],
  ['A_CPP_BUILD_TESTS', 'cmake_dependent_option(A_CPP_BUILD_TESTS\n  "x" OFF\n  "TOP" OFF)'],
])('CMake is given %s', (name, option) => {
  expect(main({ 'CMakeLists.txt': CMAKE + option })).toContain(` -D${name}=ON `);
});

describe('instructions', () => {
  const project = {
    'package.json': scripts({
      test: 'jest',
      'test:all': 'jest',
      'test:unit': 'jest u',
      'test:watch': 'jest --watch',
      verify: 'jest',
      lint: 'eslint --fix .',
    }),
    Makefile: 'check:\n\tnpx jest\n',
    'scripts/test.sh': 'npx jest',
  };
  test.each([
    ['npm run test:all', 'Run `npm run test:unit` often, and `npm run test:all` at the end.'],
    ['npm run test:all', '\ufeff## Tests\r\n\r\n```sh\r\n$ npm run test:all   # everything\r\n```\r\n'],
    ['npm run test:all', 'Do not use `npm test`. Use `npm run test:all`.'],
    ['npm run test:all', 'Use `npm run test:all`, not `npm test`.'],
    ['npm run test:all', 'Never commit without running `npm run test:all`.'],
    ['npm run test:all', '테스트는 `npm run test:all` 로 실행한다.'],
    ['npm run verify', 'Before a commit: `npm run verify`'],
    ['make check', 'Run `make check`.'],
    ['./scripts/test.sh', 'Run `./scripts/test.sh`.'],
    ['TZ=UTC npx jest --ci', 'Run `TZ=UTC npx jest --ci`.'],
    ['npm run build && npm run test:all', '`npm ci && npm run build && npm run test:all && npm publish`'],
  ])('%s from %j', (command, text) => {
    expect(find({ ...project, 'AGENTS.md': text })).toEqual([
      { name: 'test', kind: 'test', command, dir: '.', source: 'AGENTS.md' },
    ]);
  });

  test.each([
    'npx jest <file>',
    'npx jest src/a.test.js',
    'npx jest -t adds',
    'npx jest -u',
    'npx jest --watch',
    'npm run test:watch',
    'npm run test:gone',
    'jest',
    'npx jest | tail',
    'cargo test',
    'npm run lint',
    'cd .. && npx jest',
  ])('`%s` is no check', (code) =>
    expect(find({ ...project, 'CLAUDE.md': `Run \`${code}\`.` }).map(({ source }) => source)).toEqual(['package.json']),
  );

  test("a runner's bare name gets its build, its environment and its workspace", () => {
    const text = '`make test` is only a demo. Configure with `cmake -B b -DEXTRA=On`, then run `ctest`.';
    const [check] = find({ 'CMakeLists.txt': CMAKE, Makefile: 'test:\n\t./demo', 'CLAUDE.md': text });
    expect(check).toMatchObject({
      source: 'CLAUDE.md',
      command: expect.stringMatching(/-DEXTRA=On && cmake --build .* ctest/),
    });
    expect(main({ 'pytest.ini': '', 'uv.lock': '', 'CLAUDE.md': 'We use `pytest`.' }, { installed: 'uv' })).toBe(
      'uv run pytest',
    );
    expect(main({ 'Cargo.toml': '[workspace]', 'CLAUDE.md': '`cargo test`' })).toBe('cargo test --workspace');
  });

  test('they reach projects in folders below', () => {
    const tree = { 'api/pytest.ini': '', 'api/a.py': '', Makefile: 'test:\n\t./all' };
    const changed = ['api/a.py'];
    expect(main({ ...tree, 'CLAUDE.md': '```\ncd api\npytest -q\n```' }, { changed })).toBe('pytest -q');
    expect(shown({ ...tree, 'CLAUDE.md': 'Run `make test`.' }, { changed })).toEqual(['test . make test']);
  });
});

describe('what a change touches', () => {
  const site = {
    'pyproject.toml': `${PYTEST}[tool.ruff]`,
    'app/a.py': '',
    'web/package.json': scripts({ test: 'jest', typecheck: 'tsc' }),
    'web/a.test.ts': '',
    'app/b.py': '',
    'tests/conftest.py': '',
    'app/CLAUDE.md': '`pytest -q`',
    'docs/package.json': scripts({ build: 'x' }),
    'tests/fixtures/a/package.json': JEST,
  };
  const python = ['test . pytest', 'lint . ruff check --no-fix .'];
  const web = ['test:web web npm test', 'types:web web npm run typecheck'];
  test.each([
    [[], [python[0], web[0], python[1], web[1]]],
    [
      ['web/a.ts', 'app/a.py'],
      [python[0], web[0], python[1], web[1]],
    ],
    [['web/gone/a.css'], web],
    [['notes.txt'], python],
    [['tests/test_a.py', 'app/a.txt'], python],
    [['docs/a.js', 'tests/fixtures/a/a.js'], python],
  ])('%j, under names that do not change', (changed, checks) => {
    expect(shown(site, { changed, installed: 'pytest ruff' })).toEqual(checks);
  });

  test('a project below the git root', () => {
    const tree = { 'svc/api/go.mod': '', 'svc/api/in/a.go': '', 'examples/a/package.json': JEST };
    for (const from of ['.', 'svc/api', 'svc/api/in'])
      expect(shown(tree, { from })).toEqual(['test svc/api go test ./...']);
  });

  test('a workspace is tested whole, but for what it leaves out', () => {
    const crates = { 'Cargo.toml': '[workspace]\nexclude = ["fuzz"]', 'a/Cargo.toml': '', 'fuzz/Cargo.toml': '' };
    expect(shown(crates, { changed: ['a/a.rs', 'fuzz/a.rs'] })).toEqual([
      'test . cargo test --workspace',
      'test:fuzz fuzz cargo test',
    ]);
    const packages = (own) => ({
      'package.json': scripts(own),
      'pnpm-workspace.yaml': 'packages:',
      'p/a/package.json': JEST,
    });
    const changed = ['p/a/a.js'];
    expect(shown(packages({}), { changed })).toEqual(['test . pnpm -r test']);
    expect(shown(packages({ test: 'turbo run test' }), { changed })).toEqual(['test . pnpm test']);
    expect(shown(packages({ test: 'jest e2e', lint: 'eslint .' }), { changed })).toEqual([
      'test:p/a p/a pnpm test',
      'lint . pnpm run lint',
    ]);
  });

  test('native code also needs the tests of the language that wraps it', () => {
    const tree = { 'pytest.ini': '', 'a.py': '', 'b.py': '', 'Cargo.toml': '', 'src/a.rs': '' };
    expect(shown(tree, { changed: ['src/a.rs'] })).toEqual(['test . pytest', 'test:cargo . cargo test']);
  });
});

test('a quick check never rewrites files, however deep the call, and is installed', () => {
  const own = { lint: 'npm run tidy', tidy: 'prettier -w .', 'lint:check': 'prettier -c .' };
  expect(shown({ 'package.json': scripts(own) })).toEqual(['lint . npm run lint:check']);
  expect(shown({ Makefile: 'lint: tidy\n\tflake8\ntidy:\n\tblack .\n' })).toEqual([]);
  expect(shown({ 'ruff.toml': '', 'pytest.ini': '', 'uv.lock': '' }, { installed: 'uv' })).toEqual([
    'test . uv run pytest',
  ]);
});

test('settings come first', () => {
  const tree = { 'package.json': scripts({ test: 'jest', lint: 'eslint .' }), 'CLAUDE.md': '`npx jest`' };
  expect(shown(tree, { settings: { testCommand: 'a' } })).toEqual(['test . a', 'lint . npm run lint']);
  expect(shown(tree, { settings: { checks: { style: 'b', unit: 'a' } } })).toEqual(['unit . a', 'style . b']);
  expect(shown(tree, { settings: { checks: { lint: 'off' } } })).toEqual(['test . npx jest']);
});

test('a plain project costs one file read', () => {
  const reads = [];
  find(
    { 'package.json': JEST, 'src/a.js': '', '.github/workflows/a.yml': workflow('run: npm test') },
    { changed: ['src/a.js'], reads },
  );
  expect(reads).toEqual(['package.json']);
});
