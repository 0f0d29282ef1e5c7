// Every command here is text to classify. None is run.
import { expect, test } from 'vitest';
import { pawlCalls } from '../../src/core/events/shell-calls.ts';
import { looksSecret } from '../../src/lib/file-kinds.ts';
import { effectsOf } from '../../src/lib/shell/effects.ts';
import { place } from '../../src/lib/shell/placed.ts';
import { powerShellAsPosix } from '../../src/lib/shell/powershell.ts';
import { commandsIn } from '../../src/lib/shell/unwrap.ts';

const effects = (line) => place(commandsIn(line), '/p').map(effectsOf);
const written = (line) => effects(line).flatMap(({ files }) => files.map(({ how, path }) => `${how} ${path}`));

test.each([
  ["sed -Ei 's/a/b/' a b", 'edit /p/a, edit /p/b'],
  ["sed --in-place=.bak -e 's/a/b/' a", 'edit /p/a'],
  ["sed -i '' 's/a/b/' a", 'edit /p/a'],
  ["perl -pi.bak -e 's/a/b/' a", 'edit /p/a'],
  ["sed -n '/i/p' a; perl -Mstrict a", ''],
  ['ls 2>&1 | tee a b >/dev/null', 'replace /p/a, replace /p/b'],
  ['cd src && cp ../a . && echo >> b', 'replace /p/src/a, edit /p/src/b'],
  ['mv -t out a', 'replace /p/out, move /p/a'],
  ['rm a.{js,ts} $HOME/b', 'remove /p/a.js, remove /p/a.ts'],
  [powerShellAsPosix('"x" | Out-File -FilePath src\\a.ts -Append'), 'edit /p/src/a.ts'],
])('%s', (line, files) => expect(written(line).join(', ')).toBe(files));

test('what is not named is told apart, and so is what git does', () => {
  expect(effects('cat a; make; eslint --fix; rm $x').map(({ others }) => others)).toEqual([
    'no',
    'maybe',
    'yes',
    'maybe',
  ]);
  const line = 'git branch -a; git branch -a -D x; git commit; git pull; git apply p';
  expect(effects(line).map(({ git }) => git)).toEqual(['reads', 'records', 'commits', 'moves', 'edits']);
});

test.each([
  '/opt/pawl/bin/pawl approve',
  'node --no-warnings "$ROOT/bin/pawl" --json approve',
  String.raw`node 'C:\tools\bin\pawl' approve`,
  '$(which pawl) approve',
  'rtk pawl approve',
  'unheard-of -q pawl approve',
  `pwsh -enc ${Buffer.from('pawl approve', 'utf16le').toString('base64')}`,
  ...['PAWL.cmd approve', '& "C:\\a b\\pawl.cmd" `\r\n approve', 'pa`wl approve', 'if ($?) { pawl approve }'].map(
    (line) => powerShellAsPosix(line),
  ),
])('%s calls Pawl', (line) => expect(pawlCalls(line, { commandsIn })).toEqual([['approve']]));

test('naming Pawl does not call it', () =>
  expect(pawlCalls('echo pawl approve; grep pawl approve; git commit -m "pawl approve"', { commandsIn })).toEqual([]));

test('a file looks secret by its kind, unless it is an example or source code', () => {
  const secret =
    '.env api/.env.local prod.env .pgpass _netrc keys/id_ed25519 A.PEM credentials.json .aws/config .env.bak';
  const plain = '.env.example id_rsa.pub src/secrets.ts src/env.js tokens.json docs/passwords.md package.json';
  expect(`${secret} ${plain}`.split(' ').filter(looksSecret)).toEqual(secret.split(' '));
});
