import { type Ecosystem, type Found, found } from './ecosystem';
import type { Folder } from './folder';

const SETTINGS =
  /^(pyproject\.toml|setup\.(cfg|py)|tox\.(ini|toml)|noxfile\.py|hatch\.toml|Pipfile|.*requirements.*\.(txt|in))$/;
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

function pytest(folder: Folder): string {
  const direct = installed(folder, 'pytest');
  if (direct) return direct.replace(/pytest(\.exe)?$/, (name) => (direct.includes('/') ? 'python -m pytest' : name));
  if (folder.onPath('hatch') && mentioning(folder, /envs\.hatch-test/)) return 'hatch test';
  if (folder.onPath('tox') && folder.has('tox.ini', 'tox.toml')) return 'tox -e py';
  const manager = managerOf(folder);
  return manager ? `${manager} run pytest` : 'pytest';
}

/** With no runner named anywhere, the tests themselves show which one they need. */
function byLayout(folder: Folder, manifest: string): Found | undefined {
  const home = ['tests', 'test', '.'].find((name) => folder.at(name).find(TEST_FILE));
  if (!home && folder.count(TEST_FILE) === 0) return found(folder, folder.has('tox.ini'), 'tox -e py');
  const tests = folder.at(home ?? '.');
  const sample = tests
    .names()
    .filter((name) => TEST_FILE.test(name))
    .slice(0, 5)
    .map(tests.text)
    .join('\n');
  const classic = /\bunittest\b|TestCase\b/.test(sample) && !/^(def test|import pytest|from pytest)/m.test(sample);
  const start = home === '.' || tests.has('__init__.py') ? '' : ` discover -s ${home}`;
  const check = found(folder, manifest, `${interpreter(folder)} -m ${classic ? `unittest${start}` : 'pytest'}`);
  return check && { ...check, guess: true };
}

function tool(folder: Folder, program: string, args: string, file: string | undefined): Found | undefined {
  const call = file && installed(folder, program);
  return found(folder, call && file, `${call}${args}`);
}

export const python: Ecosystem = {
  name: 'python',
  manifest:
    /^(pyproject\.toml|setup\.(py|cfg)|(tox|pytest)\.ini|(conftest|manage|noxfile)\.py|Pipfile|requirements.*\.txt)$/,
  code: /\.(py[ix]?)$/,
  runner:
    /^(py\.?test|unittest( discover)?|hatch (test|run test)|tox|nox(?= -s tests?\b)|(\S*\/)?(manage\.py test|runtests\.py))(?= |$)/,
  test(folder, manifest) {
    const named = folder.has('pytest.ini', 'conftest.py', 'tests/conftest.py') ?? mentioning(folder, /\bpytest\b/);
    const script = folder.has('runtests.py', 'tests/runtests.py', 'manage.py');
    return (
      (named ? found(folder, named, pytest(folder)) : undefined) ??
      (script
        ? found(folder, script, `${interpreter(folder)} ${script.replace('manage.py', '$& test')}`)
        : undefined) ??
      byLayout(folder, manifest)
    );
  },
  lint: (folder) =>
    tool(
      folder,
      'ruff',
      ' check --no-fix .',
      folder.has('ruff.toml', '.ruff.toml') ?? mentioning(folder, /^\[tool\.ruff/m),
    ) ?? tool(folder, 'flake8', '', folder.has('.flake8')),
  types(folder) {
    const mypy = folder.has('mypy.ini', '.mypy.ini') ?? mentioning(folder, /^\[(tool\.)?mypy\]/m);
    // Unless its settings name the files, there is no telling which of them the project holds to types.
    const scoped = mypy && /^\[(tool\.)?mypy\]\n((?!\[).*\n)*?(files|packages) *=/m.test(folder.text(mypy));
    return (
      tool(folder, 'mypy', '', scoped ? mypy : undefined) ??
      tool(folder, 'pyright', '', folder.has('pyrightconfig.json') ?? mentioning(folder, /^\[tool\.pyright\]/m))
    );
  },
};
