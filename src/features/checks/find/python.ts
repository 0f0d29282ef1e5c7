import { type Ecosystem, type Found, found } from './ecosystem';
import type { Folder } from './folder';

const SETTINGS =
  /^(pyproject\.toml|setup\.(cfg|py)|tox\.(ini|toml)|mypy\.ini|noxfile\.py|hatch\.toml|Pipfile|.*requirements.*\.(txt|in))$/;
const OWN_PROJECT = /^(pyproject\.toml|(setup|manage)\.py|(tox|pytest)\.ini)$/;
const TEST_FILE = /^test.*\.py$|_test\.py$/;
const MANAGERS = { 'uv.lock': 'uv', 'poetry.lock': 'poetry', 'pdm.lock': 'pdm', 'Pipfile.lock': 'pipenv' };

const mentioning = (folder: Folder, word: RegExp): string | undefined =>
  folder.names().find((name) => SETTINGS.test(name) && word.test(folder.text(name)));

const managerOf = (folder: Folder): string | undefined =>
  Object.entries(MANAGERS).find(([lock]) => folder.upward().some((each) => each.has(lock)))?.[1];

/** How to call a program in the project's own environment, or else on the PATH. Undefined if it is in neither. */
function installed(folder: Folder, program: string): string | undefined {
  const manager = managerOf(folder);
  if (manager && folder.onPath(manager)) return `${manager} run ${program}`;
  const paths = folder.upward().flatMap((_, up) => ['.venv', 'venv'].map((name) => '../'.repeat(up) + name));
  const own = folder.has(...paths.flatMap((env) => [`${env}/bin/${program}`, `${env}/Scripts/${program}.exe`]));
  return own ?? (folder.onPath(program) ? program : undefined);
}

const interpreter = (folder: Folder): string =>
  installed(folder, 'python')?.replace(/^python$/, folder.onPath('python3') ? 'python3' : 'python') ?? 'python3';

/** uv installs only the `dev` group unless it is told of the extra or group that has pytest. */
function uvOption(folder: Folder): string {
  const tables = folder
    .text('pyproject.toml')
    .matchAll(/^\[(dependency-groups|project\.optional-dependencies)\]((?:\n(?!\[).*)*)/gm);
  const options = [...tables].flatMap(([, table, body = '']) =>
    body
      .split(/\n(?=[\w-]+ *=)/)
      .flatMap((entry) =>
        /["']pytest(?![\w-])/.test(entry)
          ? `--${table === 'dependency-groups' ? 'group' : 'extra'} ${/^[\w-]+/.exec(entry)}`
          : [],
      ),
  );
  const byDefault =
    options.includes('--group dev') ||
    /default-groups|include-group|dev-dependencies/.test(folder.text('pyproject.toml'));
  return byDefault || !options[0] ? '' : `${options[0]} `;
}

/** pytest, through whatever here can run it. */
function pytest(folder: Folder): string | undefined {
  const direct = installed(folder, 'pytest');
  if (direct?.includes('/')) return direct.replace(/pytest(\.exe)?$/, 'python -m pytest');
  if (direct) return direct.replace(/(?<=^uv run )/, uvOption(folder));
  if (folder.onPath('hatch') && mentioning(folder, /envs\.hatch-test/)) return 'hatch test';
  return folder.onPath('tox') && folder.has('tox.ini', 'tox.toml') ? 'tox -e py' : undefined;
}

/** The unittest command, if the tests at the top of the test folder need nothing more. */
function unittest(folder: Folder): string | undefined {
  const home = ['tests', 'test', '.'].find((name) => folder.at(name).find(TEST_FILE));
  const tests = folder.at(home ?? '.');
  const names = tests.names().filter((name) => TEST_FILE.test(name));
  const classic = (name: string): boolean =>
    name.startsWith('test') &&
    /TestCase\b/.test(tests.text(name)) &&
    !/^(def test|import pytest|from pytest)/m.test(tests.text(name));
  if (!home || tests.has('conftest.py') || !names.slice(0, 30).every(classic)) return undefined;
  return `${interpreter(folder)} -m unittest${home === '.' || tests.has('__init__.py') ? '' : ` discover -s ${home}`}`;
}

function test(folder: Folder, manifest: string): Found | undefined {
  const configured = folder.has('pytest.ini', 'conftest.py', 'tests/conftest.py');
  const named = configured ?? mentioning(folder, /\bpytest\b/);
  const script = configured
    ? undefined
    : folder.has('runtests.py', 'tests/runtests.py', ...(named ? [] : ['manage.py']));
  if (script) return found(folder, script, `${interpreter(folder)} ${script.replace('manage.py', '$& test')}`);
  const manager = managerOf(folder);
  if (named)
    return found(folder, named, pytest(folder) ?? unittest(folder) ?? (manager ? `${manager} run pytest` : 'pytest'));
  const plain = unittest(folder);
  if (plain) return found(folder, manifest, plain);
  const module = /python.* -m ([\w.]+\.tests?)\b/.exec(folder.text('tox.ini'))?.[1];
  if (module) return found(folder, 'tox.ini', `${interpreter(folder)} -m ${module}`);
  const home = folder.has('tests', 'test');
  // With no test folder of its own, a folder of projects would claim their tests.
  const own = manifest && (home || !folder.children().some((each) => each.find(OWN_PROJECT)));
  const some = own && folder.at(home ?? '.').count(TEST_FILE) > 0;
  const guess = some
    ? found(folder, manifest, `${interpreter(folder)} -m pytest`)
    : found(folder, folder.has('tox.ini'), 'tox -e py');
  return guess && { ...guess, guess: true };
}

/** A checker that the project has settings for, if it is installed. */
function tool(folder: Folder, command: string, own: RegExp, table: RegExp): Found | undefined {
  const [program = ''] = command.split(' ');
  const file = folder.find(own) ?? mentioning(folder, table);
  const call = file && installed(folder, program);
  const locked =
    !call?.includes(' run ') ||
    folder.upward().some((each) => Object.keys(MANAGERS).some((lock) => each.text(lock).includes(`"${program}"`)));
  return found(folder, call && locked && file, command.replace(program, call ?? ''));
}

export const python: Ecosystem = {
  name: 'python',
  manifest:
    /^(pyproject\.toml|setup\.(py|cfg)|(tox|pytest)\.ini|(conftest|manage|noxfile)\.py|Pipfile|requirements.*\.txt)$/,
  code: /\.(py[ix]?)$/,
  runner:
    /^(py\.?test|unittest( discover)?|hatch (test|run test)|tox|nox(?= -s tests?\b)|(\S*\/)?(manage\.py test|runtests\.py))(?= |$)/,
  // A conftest.py or a requirements file among the tests starts no new project.
  owner: (folder) =>
    folder.upward().find((each) => each.find(OWN_PROJECT)) ??
    folder.upward().findLast((each) => each.find(SETTINGS)) ??
    folder.upward().at(-1),
  test,
  lint: (folder) =>
    tool(folder, 'ruff check --no-fix .', /^\.?ruff\.toml$/, /^\[tool\.ruff/m) ??
    tool(folder, 'flake8', /^\.flake8$/, /^\[flake8\]/m),
  // Unless mypy's settings name the files, there is no telling which of them the project holds to types.
  types: (folder) =>
    tool(folder, 'mypy', /^$/, /^\[(tool\.)?mypy\]\n((?!\[).*\n)*?(files|packages) *=/m) ??
    tool(folder, 'pyright', /^pyrightconfig\.json$/, /^\[tool\.pyright\]/m),
};
