import { byProgram } from './options';

export interface PsWord {
  readonly text: string;
  readonly posix: string;
  /** It began with no quote and no variable, so it may be a command or a parameter. */
  readonly bare?: boolean;
  /** It followed a comma. */
  readonly listed?: boolean;
}

interface Bound {
  /** A parameter's words in POSIX spelling. A switch that is on has one. */
  readonly get: (name: string) => string[];
  readonly texts: (name: string) => string[];
  /** These words if that parameter was given. */
  readonly when: (name: string, ...words: string[]) => string[];
  readonly piped: boolean;
  readonly read: (line: string) => string;
}

type Spell = (bound: Bound) => string[];
type Cmdlet = readonly [positional: string, spell: Spell];

const SWITCHES =
  'recurse force whatif append confirm verbose passthru nonewline wait nonewwindow file directory usebasicparsing noclobber';
const OTHERS =
  'erroraction encoding filter include exclude itemtype method body headers outfile contenttype workingdirectory name';

const web = ({ get, when }: Bound): string[] => [
  'curl',
  ...when('method', '-X', ...get('method').map((method) => method.toUpperCase())),
  ...when('body', '-d', ...get('body')),
  ...when('outfile', '-o', ...get('outfile')),
  ...get('uri'),
];

const onPath = (...words: string[]): Cmdlet => ['path', ({ get }) => [...words, ...get('path')]];
const onFirst = (...words: string[]): Cmdlet => ['path', ({ get }) => [...words, ...get('path').slice(0, 1)]];

function remove({ get, when, piped }: Bound): string[] {
  const fed = piped && !get('path')[0] ? ['xargs'] : [];
  return [...fed, 'rm', ...when('recurse', '-r'), ...get('path')];
}

function create({ get, when }: Bound): string[] {
  const program = /^d/i.test(get('itemtype')[0] ?? '') ? 'mkdir' : (when('force', 'tee')[0] ?? 'touch');
  return [program, ...get('path'), ...get('name')];
}

function find({ get }: Bound): string[] {
  const tests = [...get('filter'), ...get('include')].flatMap((name, n) => [n ? '-o -name' : '-name', name]);
  return ['find', ...get('path'), ...tests];
}

function evaluate({ get, texts, read }: Bound): string[] {
  const code = texts('command').join(' ');
  return !code ? ['sh'] : code.startsWith('$') ? ['eval', ...get('command')] : [read(code)];
}

const copy: Spell = ({ get, when }) => ['cp', ...when('recurse', '-r'), ...get('path'), get('destination')[0] ?? '.'];
const move: Spell = ({ get, when }) => [
  'mv',
  when('force', '-f')[0] ?? '-n',
  ...['path', 'destination', 'newname'].flatMap(get),
];
const write: Spell = ({ get, when }) => ['tee', ...when('append', '-a'), ...when('noclobber', '-a'), ...get('path')];
const start: Spell = ({ get, texts, read }) => [read(['&', ...get('path'), ...texts('argumentlist')].join(' '))];

/** By names and aliases: the parameters that may be given by position, and the POSIX words. */
const CMDLETS = byProgram<Cmdlet>({
  'remove-item rm ri del erase rd rmdir': ['path', remove],
  'copy-item cp copy cpi': ['path destination', copy],
  'move-item mv move mi rename-item ren rni': ['path destination newname', move],
  'set-content out-file tee-object tee export-csv': ['path value', write],
  'add-content ac': ['path value', ({ get }) => ['tee', '-a', ...get('path')]],
  'clear-content clc': onPath('truncate', '-s0'),
  'new-item ni': ['path', create],
  'set-location cd sl chdir push-location': onPath('cd'),
  'pop-location': ['', () => ['popd']],
  'get-content gc cat type': onPath('cat'),
  'get-childitem gci ls dir get-item gi': ['path filter', find],
  'write-output write-host echo': ['value', ({ get }) => ['echo', ...get('value')]],
  'select-object select where-object where ? sort-object select-string sls out-null out-string': ['', () => ['grep']],
  'invoke-webrequest iwr invoke-restmethod irm': ['uri', web],
  'invoke-expression iex': ['command', evaluate],
  'start-process saps start': ['path argumentlist', start],
  '[io.directory]::delete [io.file]::delete': onFirst('rm', '-r'),
  '[io.file]::writealltext [io.file]::writealllines': onFirst('tee'),
  'format-volume clear-disk': ['', () => ['mkfs', '/dev/disk']],
  'send-mailmessage': ['to', ({ get }) => ['sendmail', ...get('to')]],
});

/** Binds words to parameters as PowerShell does: in any case, by any prefix, and then by position. */
function bind(args: readonly PsWord[], positional: readonly string[]): Map<string, PsWord[]> {
  const known = [...positional, ...`${SWITCHES} ${OTHERS}`.split(' ')];
  const bound = new Map<string, PsWord[]>();
  const loose: PsWord[][] = [];
  let [list, awaited]: [PsWord[], boolean] = [[], false];
  for (const word of args) {
    const [, typed, value] = (word.bare && /^-([a-z]+)(?::(.*))?$/is.exec(word.text)) || [];
    if (typed) {
      const short = typed
        .toLowerCase()
        .replace(/^(literalp\w*|filep\w*|lp)$/, 'path')
        .replace(/^args$/, 'arg');
      // `-rf` is a slip from another shell, and its meaning is plain.
      const name = known.find((each) => each.startsWith(short.replace(/^(rf|fr)$/, 'r'))) ?? short;
      awaited = !value && !SWITCHES.split(' ').includes(name);
      list = awaited ? [] : [{ text: value ?? '', posix: word.posix.replace(/^('?)-\w+:/, '$1') }];
      if (value !== '$false') bound.set(name, list);
      continue;
    }
    if (!awaited && !word.listed) {
      list = [];
      loose.push(list);
    }
    list.push(word);
    awaited = false;
  }
  const open = positional.filter((name) => !bound.has(name));
  for (const [n, name] of open.entries())
    bound.set(name, n < open.length - 1 ? (loose[n] ?? []) : loose.slice(n).flat());
  return bound;
}

/** A command's words in POSIX spelling: a cmdlet as the program that does the same, and any other as it is. */
export function respell([first, ...args]: readonly PsWord[], piped: boolean, read: Bound['read']): string[] {
  if (!first) return [];
  const name = first.text.toLowerCase().replace(/^microsoft\.powershell\.\w+\/|(?<=^\[)system\./, '');
  const [positional = '', spell] = CMDLETS.get(name) ?? [];
  // Windows finds a program in any case.
  if (!spell) return [/^[\w.-]+$/.test(name) ? name : first.posix, ...args.map(({ posix }) => posix)];
  const bound = bind(args, positional.split(' '));
  const get = (key: string): string[] => bound.get(key)?.map(({ posix }) => posix) ?? [];
  const texts = (key: string): string[] => bound.get(key)?.map(({ text }) => text) ?? [];
  const when = (key: string, ...words: string[]): string[] => (bound.has(key) ? words : []);
  // `Env:` and its kin are drives that hold no files.
  const idle = bound.has('whatif') || /^(env|variable|alias|function):/i.test(texts('path')[0] ?? '');
  return idle ? [':'] : spell({ get, texts, when, piped, read });
}
