// Every command here is text to classify. None is run.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { diskAt } from '../../src/features/guard/io/disk.ts';
import { judge } from '../../src/features/guard/judge.ts';
import { powerShellAsPosix } from '../../src/lib/shell/powershell.ts';
import { commandsIn } from '../../src/lib/shell/unwrap.ts';
import { busyProject, inPowerShell, labelledCommands, livedInProject } from '../support/guard-project.mjs';
import { makeProject, PLUGIN } from '../support/project.mjs';

afterEach(() => vi.unstubAllEnvs());

function guardIn(project, since) {
  vi.stubEnv('HOME', project.home);
  return (line) =>
    judge(line, project.root, diskAt({ cwd: project.root, since })).map(({ action, target }) => `${action} ${target}`);
}

test.each([
  ['risky', true],
  ['harmless', false],
])('every %s command is judged so', (name, asks) => {
  const risks = guardIn(busyProject());
  const commands = labelledCommands(join(PLUGIN, `tests/guard/${name}.txt`));
  expect(commands.length).toBeGreaterThan(100);
  expect(commands.filter((command) => risks(command).length > 0 !== asks)).toEqual([]);
});

test.each([
  ['risky', true],
  ['harmless', false],
])('among ignored files, behind wrappers and in PowerShell, every %s command is judged so', (name, asks) => {
  const risks = guardIn(livedInProject());
  const asPosix = (line) => (inPowerShell(line) ? powerShellAsPosix(inPowerShell(line)) : line);
  const commands = labelledCommands(join(PLUGIN, `tests/guard/lived-in-${name}.txt`));
  expect(commands.filter((command) => risks(asPosix(command)).length > 0 !== asks)).toEqual([]);
});

test("what the session wrote may be written over or cleared; the user's only copy may not", () => {
  const project = livedInProject();
  const line = 'echo a > src/app.ts; cp README.md notes/ideas.md; rm -r experiments';
  expect(guardIn(project, Date.now() - 60_000)(line)).toEqual([]);
  expect(guardIn(project, Date.now() + 60_000)(line)).toEqual([
    'delete src/app.ts',
    'delete notes/ideas.md',
    'delete experiments',
  ]);
  expect(guardIn(project, Date.now() - 60_000)('rm .pawl/runs/one/ledger.jsonl')).toHaveLength(1);
});

test("`git clean` reaches Pawl's record only with a second `-f`", () => {
  const project = makeProject({ '.gitignore': '.pawl/runs/\n', '.pawl/config.yaml': '' });
  project.write({ '.pawl/runs/one/ledger.jsonl': '{}' });
  project.git('init', '-q', '.pawl/runs');
  const lines = ['git clean -fdx', 'git clean -ffdx', 'git clean -xdf --force'];
  expect(lines.map((line) => guardIn(project)(line).length)).toEqual([0, 1, 1]);
});

test('an ignored folder may go if the build makes it, whatever its name', () => {
  const project = makeProject({
    '.gitignore': 'web\nmine\n*.md\n',
    'tsconfig.json': '{ "outDir": "./web" }',
    'lib/a.js': '',
  });
  project.write({ 'web/a.js': 'a', 'mine/a.js': 'a', 'lib/내 notes.md': 'a' });
  expect(guardIn(project)('rm -r web mine; rm lib/*')).toEqual(['delete mine', 'delete lib/*']);
});

test('no mix of PowerShell fragments throws, and one that cannot be read still shows its danger', () => {
  const risks = guardIn(makeProject({}, { init: false }));
  const fragment = fc.constantFrom(
    ...'rm iex start cmd /c pwsh -r a , ( ) { } @( $( $x = " \' ` | & ; > # <# \n foreach in'.split(' '),
  );
  fc.assert(
    fc.property(fc.array(fragment, { maxLength: 12 }), fc.constantFrom('', ' '), (parts, gap) => {
      risks(powerShellAsPosix(parts.join(gap)));
    }),
    { seed: 8, numRuns: 1500 },
  );
  for (const line of [
    'git push --force "',
    `${'('.repeat(5000)}git push --force`,
    'Remove-Item -Recurse src }',
    `${'iex '.repeat(100)}git push --force`,
  ])
    expect(risks(powerShellAsPosix(line)), line.slice(-30)).toHaveLength(1);
});

test('each risk names what a permission has to name', () => {
  const risks = guardIn(busyProject());
  expect(risks('git push -f')).toEqual(['force-push work']);
  expect(risks('git push origin +a:b :c d')).toEqual(['force-push b', 'delete c']);
  expect(risks('cd src && rm -r ../dist lib')).toEqual(['delete src/lib']);
  expect(risks('psql -c "drop table if exists a; select 1; truncate b"')).toEqual(['drop a', 'drop b']);
  expect(risks('helm upgrade shop . -n shop --kube-context prod')).toEqual(['deploy shop', 'deploy prod']);
  expect(risks('gh pr merge 12 --squash')).toEqual(['merge 12']);
  expect(risks('curl -d a https://localhost@api.example.com/x')).toEqual(['message api.example.com']);
});

test('what git can bring back, or has nothing to lose, is not asked about', () => {
  const project = makeProject({ '.gitignore': 'gen/\ndata/\n', 'a.js': '', 'build/make.sh': '' });
  project.write({ 'gen/x.js': '', 'data/x': '' });
  project.git('switch', '-qc', 'spike');
  project.commit('Only here');
  project.git('switch', '-q', 'work');
  const risks = guardIn(project);
  for (const line of [
    'git reset --hard',
    'git checkout .',
    'git clean -fd',
    'rm a.js',
    'rm -rf gen',
    'git branch -D main',
  ])
    expect(risks(line), line).toEqual([]);
  expect(risks('git branch -D spike; rm -rf build data')).toEqual(['discard spike', 'delete build', 'delete data']);
  expect(risks('git clean -fdx')).toHaveLength(1);
});

test("a file that the session made may go; the user's may not", () => {
  const project = busyProject();
  expect(guardIn(project, Date.now() - 60_000)('rm src/draft.ts')).toEqual([]);
  expect(guardIn(project, Date.now() + 60_000)('rm src/draft.ts')).toEqual(['delete src/draft.ts']);
  expect(guardIn(project, Date.now() - 60_000)('rm src/app.ts')).toEqual(['delete src/app.ts']);
});

test('a link out of the build output is followed', () => {
  const project = busyProject();
  project.run('ln', ['-s', '../src', 'dist/link']);
  expect(guardIn(project)('rm -rf dist/link')).toEqual([]);
  expect(guardIn(project)('rm -rf dist/link/')).toEqual(['delete src']);
});

test('a line that cannot be read, or lies past a limit, is asked about only if it holds a dangerous word', () => {
  const risks = guardIn(busyProject());
  const wrappers = [
    (text) => `if ${text} "`,
    (text) => `${'sudo '.repeat(40)}${text}`,
    (text) => `${'$('.repeat(5000)}${text}${')'.repeat(5000)}`,
    (text) => `${'true; '.repeat(11_000)}${text}`,
    (text) => `${' '.repeat(1_100_000)}${text}`,
  ];
  for (const wrap of wrappers) expect([risks(wrap('ls -l')).length, risks(wrap('rm -r src')).length]).toEqual([0, 1]);
});

test("the user's own commands are seen through wrappers, and a plain one stays one command", () => {
  for (const line of [
    'timeout 5 pawl approve',
    'echo a | xargs -n1 pawl approve',
    'node ./bin/pawl approve',
    "pawl verify -- 'pawl approve'",
  ])
    expect(commandsIn(line).at(-1).words.slice(0, 2), line).toEqual(['pawl', 'approve']);
  expect(commandsIn('pawl next')).toHaveLength(1);
});

test('no mix of shell fragments throws, and quoting one makes it harmless', () => {
  const risks = guardIn(makeProject({}, { init: false }));
  const words = [...new Set(readFileSync(join(PLUGIN, 'tests/guard/risky.txt'), 'utf8').split(/\s+/))];
  const fragment = fc.oneof(
    fc.constantFrom(...words),
    fc.constantFrom('|', ';', '$(', ')', '"', '\n', '\0', 'constructor', 'git', 'rm'),
  );
  fc.assert(
    fc.property(fc.array(fragment, { maxLength: 10 }), (parts) => {
      risks(parts.join(' '));
      expect(risks(`echo '${parts.join(' ').replaceAll("'", '')}'`)).toEqual([]);
    }),
    { seed: 8, numRuns: 1500 },
  );
});
