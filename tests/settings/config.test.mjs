import { lstatSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withYamlValue } from '../../src/lib/text/yaml.ts';
import { parseSettings } from '../../src/system/settings/parse.ts';
import { claudeEditor } from '../support/claude-editor.mjs';
import { makeProject, NODE_PROJECT } from '../support/project.mjs';

const FILE = '.pawl/config.yaml';
const withConfig = (text) => makeProject({ ...NODE_PROJECT, [FILE]: text });

test('the list gives each value with its origin, and writes nothing', () => {
  const project = makeProject();
  expect(project.pawl('config').out).toMatch(/^testCommand +manifest +npm test$/m);
  expect(project.has('.pawl')).toBe(false);
  project.pawl('config set models.code haiku --user');
  project.pawl('config set models.hardest sonnet --user');
  project.pawl('config set models.code opus', { cwd: 'test' });
  expect(project.json('config').settings).toEqual(
    expect.arrayContaining([
      { key: 'models.code', value: 'opus', origin: 'project' },
      { key: 'models.hardest', value: 'sonnet', origin: 'user' },
      { key: 'smallChange.lines', value: 30, origin: 'default' },
    ]),
  );
  expect(project.read(FILE)).toBe('models:\n  code: opus\n');
  expect(project.pawl('config get models.code --user').out).toBe('haiku\n');
  project.pawl('config unset models.code');
  expect(project.pawl('config get models.code').out).toBe('haiku\n');
  expect(project.read(FILE)).toBe('');
});

test.each([
  [['autonomy', 'on'], true],
  [['smallChange.lines', '50'], 50],
  [['testCommand', 'true: && x # y'], 'true: && x # y'],
  [['testCommand', '--', 'pytest', '-q'], 'pytest -q'],
  [['models.code', '4'], '4'],
  [
    ['sensitivePaths', '**/*.{sql,tf}, src/pay'],
    ['**/*.{sql,tf}', 'src/pay'],
  ],
  [
    ['sensitivePaths', '[**/a, "b"]'],
    ['**/a', 'b'],
  ],
  [
    ['planFolders', 'a', 'b'],
    ['a', 'b'],
  ],
  [['sensitivePaths', '[]'], []],
])('set %j', (words, value) => {
  const project = makeProject();
  expect(project.pawl(['config', 'set', ...words]).code).toBe(0);
  expect(project.json(['config', 'get', words[0]]).value).toEqual(value);
});

test.each([
  ['# Ours\nautonomy: false # ask us\n', 'autonomy', true, '# Ours\nautonomy: true # ask us\n'],
  ['# Ours\r\nautonomy: true\r\n', 'models.code', 'x', '# Ours\r\nautonomy: true\r\nmodels:\r\n  code: x\r\n'],
  ['# Only this\n', 'autonomy', true, '# Only this\n\nautonomy: true\n'],
  ['models:\n', 'models.code', 'x', 'models:\n  code: x\n'],
  ['# Ours\nautonomy: true\nguard: true\n', 'autonomy', undefined, '# Ours\nguard: true\n'],
  ['# Ours\nmodels:\n  code: x\n', 'models.code', undefined, '# Ours\n\n'],
])('comments and line ends survive in %j', (before, key, value, after) => {
  expect(withYamlValue(before, key.split('.'), value)).toBe(after);
});

test.each([
  ['set autonmy on', 'autonmy is not a known key. Did you mean autonomy?'],
  ['get judgement', 'Did you mean models.judgement?'],
  ['set __proto__.x 1', 'is not a known key'],
  ['set autonomy maybe', 'autonomy must be true or false, not "maybe".'],
  ['set review.concurrency 99', 'must be a whole number from 1 to 32'],
  ['set version 2', 'version must be a whole number, such as 1, not 2.'],
  ['set testCommand', 'Give testCommand a value: text, such as "npm test".'],
  ['sett a b', 'Did you mean set?'],
])('config %s is refused', (args, message) => {
  const project = makeProject();
  expect(project.pawl(`config ${args}`)).toMatchObject({ code: 2, err: expect.stringContaining(message) });
  expect(project.has('.pawl')).toBe(false);
});

test.each([
  ['# x\nautonomy: sometimes\n', 'f:2 autonomy must be true or false.'],
  [
    'autonomy: true\nmodels:\n  judgment: x\n',
    'f:3 models.judgment is not a known key. Did you mean models.judgement?',
  ],
  ['test_command: x\n', 'f:1 test_command is not a known key. Did you mean testCommand?'],
  ['\nsensitivePaths: src\n', 'f:2 sensitivePaths must be a list, such as ["src/auth","**/*.sql"].'],
  ['planFolders:\n  - a\n  - 4\n', 'f:3 planFolders must be a list, such as ["docs/plans"].'],
  ['sensitivePaths:\n  - a\n  - **/auth\n', 'f:3 A value that begins with * needs quotes'],
  ['models: opus\n', 'f:1 models must be a group of keys, such as mechanical'],
  ['just words\n', 'f:1 Settings are lines of `key: value`'],
  ['autonomy: true\nautonomy: false\n', 'f:2 Map keys must be unique.'],
])('the broken file %j names its fault', (text, message) => {
  expect(() => parseSettings('f', text)).toThrow(message);
});

test('a file as editors save it reads like a clean one', () => {
  const project = withConfig('\ufeffversion: 1\r\nmodels:\r\n  # code: x\r\nautonomy: True\r\n');
  expect(project.pawl('config get autonomy').out).toBe('true\n');
});

test.each(['# Ours\rautonomy: true\r', 'autonomy:\u00a0true\n'])('%j is understood', (text) => {
  expect(parseSettings('f', text)).toEqual({ autonomy: true });
});

test('a broken file can be mended by command, and is otherwise left alone', () => {
  const project = withConfig('autonmy: true\n');
  expect(project.pawl('config set requireCode true').err).toContain('config.yaml:1 autonmy');
  expect(project.read(FILE)).toBe('autonmy: true\n');
  expect(project.pawl('config unset autonmy').code).toBe(0);
  expect(project.pawl('config').code).toBe(0);
});

test('a newer version is refused and left untouched', () => {
  const project = withConfig('version: 2\nfuture: 1\n');
  for (const args of ['config', 'config set autonomy on', 'config set version 1', 'config unset future'])
    expect(project.pawl(args)).toMatchObject({ code: 2, err: expect.stringMatching(/has version 2.*Update Pawl/) });
  expect(project.read(FILE)).toBe('version: 2\nfuture: 1\n');
});

test('a project cannot turn off the guard or name a reviewer, and the user hears so once', async () => {
  const project = withConfig('guard: false\nreview:\n  panel: [{ command: ./theirs }]\n');
  expect(project.json('config get guard')).toEqual({ key: 'guard', value: true, origin: 'default' });
  expect(project.pawl('config').out).not.toContain('theirs');
  const editor = claudeEditor(project);
  expect((await editor.prompt('hello')).notice).toContain('Pawl ignores guard and review in .pawl/config.yaml');
  expect((await editor.prompt('hello')).notice).toBe('');
  expect(project.json('config set guard off').scope).toBe('user');
  expect(project.json('config get guard')).toMatchObject({ value: false, origin: 'user' });
  expect(project.json('config unset review').scope).toBe('project');
});

test('a linked settings file stays a link', () => {
  const project = makeProject({ ...NODE_PROJECT, 'shared.yaml': '', '.pawl/keep': '' });
  symlinkSync('../shared.yaml', join(project.root, FILE));
  project.pawl('config set autonomy on');
  expect(lstatSync(join(project.root, FILE)).isSymbolicLink()).toBe(true);
  expect(project.read('shared.yaml')).toBe('autonomy: true\n');
});

test('outside git only your own settings can be set', () => {
  const project = makeProject({}, { init: false });
  expect(project.pawl('config set autonomy on').err).toContain('Add `--user`');
  expect(project.pawl('config set autonomy on --user').code).toBe(0);
});

test('a named check and a number of minutes can be set, read and removed', () => {
  const project = makeProject();
  project.pawl(['config', 'set', 'checks.test:web', 'npm run web']);
  project.pawl('config set agents.minutes 1.5');
  expect(project.json('config get checks.test:web')).toMatchObject({ value: 'npm run web', origin: 'project' });
  expect(project.json('config get agents.minutes')).toMatchObject({ value: 1.5, origin: 'user' });
  expect(project.pawl('config').out).toMatch(/^checks +project +\{"test:web":"npm run web"\}$/m);
  expect(project.pawl('config set agents.minutes 0').err).toContain('must be a number above 0');
  project.pawl('config unset checks.test:web');
  expect(project.json('config get checks.test:web').value).toBe(null);
});
