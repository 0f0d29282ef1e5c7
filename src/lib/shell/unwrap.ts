import { shellWord } from '../text/quote';
import { afterOptions, names, valuesAfter } from './options';
import { parseShell, type SimpleCommand } from './syntax';
import { fillIn, MAX_VALUES, type Variables } from './variables';
import { type Inner, wrapperFor } from './wrappers';

/** These take names and words, not commands or verbs. */
export const TAKES_NAMES =
  names(`echo printf cat bat less more head tail ls tree du stat file wc cd pushd mkdir rmdir touch cp mv ln rm
  chmod chown find fd grep egrep fgrep rg ag ack sed awk jq yq diff sort cut tr tee tar zip unzip man tldr which type
  whereis command test [ : code vim vi nano open git gh pawl dotnet pytest jest vitest mocha eslint prettier ruff mypy black
  pip pip3 brew apt apt-get id su sudo ssh groups passwd useradd adduser pgrep pkill history alias read export unset
  basename dirname realpath say cowsay nl xargs kubectl oc gcloud aws helm go cargo docker tmux screen xxd tsc biome
  yamllint shellcheck hadolint tflint cloc`);

const MAX_OWN_WORDS = 12;
/** After one of these a program's name is only talked about. */
const MENTIONS = /^(help|explain|search|(un)?install|add|info|show|docs?|why|get-\w+)$/;

/**
 * The line that an unknown program would run if it is a wrapper: from the first of its words that is one of `programs`.
 * It is a guess, so it may be a reason to ask, and never evidence that something ran.
 */
export function wrappedLine(words: readonly string[], programs: ReadonlySet<string>): string | undefined {
  const [program = ''] = words;
  // A package manager's script may be a wrapper too, as in `pnpm with-env prisma …`.
  if (TAKES_NAMES.has(program) || (wrapperFor(program) && !/^(npm|pnpm|yarn|bun)$/.test(program))) return undefined;
  for (const [at, word] of words.slice(0, MAX_OWN_WORDS).entries()) {
    if (MENTIONS.test(word)) return undefined;
    if (at === 0) continue;
    if (programs.has(programName(word))) return words.slice(at).map(shellWord).join(' ');
    const runs = words.slice(1, at).some((each) => /^(-c|--command|-{0,2}(exec|run)[\w-]*|--)$/.test(each));
    if (runs && programs.has(word.split(' ')[0] ?? '')) return word;
  }
  return undefined;
}

const INTERPRETER = /^(python[\d.]*|node|bun|ruby|perl|php)$/;
const STRING = String.raw`"(?:[^"\\\n]|\\.){0,2000}"|'(?:[^'\\\n]|\\.){0,2000}'`;
const CALLS =
  'system|exec|execSync|popen|run|call|check_call|check_output|rmtree|rm_rf|rm_r|rmSync|remove_tree|unlink(?:Sync)?|(?<=\\bos[.])remove|(?<=\\bFile[.])delete|(?:requests|httpx|axios)[.](?:post|put|patch|delete)';

// Strings and comments come first, so that a call that is only quoted is passed over. An unclosed one ends its line.
const TOKEN = new RegExp(
  String.raw`"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|${STRING}|[#"'].*|\b(${CALLS})\( ?(?:os\.path\.expanduser\()?(${STRING}|\[[^\]\n]{0,2000}\])(, ?\{[^}]{0,80}recursive)?`,
  'g',
);

/** The shell commands, deletions and requests that a one-liner spells out as literals. Anything it computes is not seen. */
function inlineCommands(program: string, args: readonly string[], input: string | undefined): Inner[] {
  if (!INTERPRETER.test(program)) return [];
  const fromInput = args.length === 0 || args[0] === '-' ? [input ?? ''] : [];
  const code = [...valuesAfter(args, '-c -e -E -r --eval'), ...fromInput].join('\n');
  return [...code.matchAll(TOKEN)].flatMap(([, call, literal = '', recursive]): Inner[] => {
    if (!call) return [];
    const words = (literal.match(new RegExp(STRING, 'g')) ?? []).map((text) => text.slice(1, -1));
    if (call.includes('.')) return [{ words: ['curl', '-X', call.split('.')[1] ?? '', ...words] }];
    const isTree = /tree|rm_r/.test(call) || (call === 'rmSync' && recursive);
    if (/^(rm|remove|unlink|delete)/.test(call)) return [{ words: ['rm', isTree ? '-r' : '-f', ...words] }];
    return [literal.startsWith('[') ? { words } : { line: words[0] }];
  });
}

export interface ShellLine {
  /** Every command that the line would run, each wrapper before what it runs, and programs by their base names. */
  readonly commands: readonly SimpleCommand[];
  /** The parts that do not parse, or lie past a limit. */
  readonly unread: readonly string[];
}

interface Reading {
  readonly commands: SimpleCommand[];
  readonly unread: string[];
  readonly variables: Variables;
  readonly exported: Map<string, string>;
  /** What may still be read. Wrappers and variables repeat text, so these bound the whole job. */
  chars: number;
  words: number;
}

const MAX_DEPTH = 16;
const MAX_CHARS = 4_000_000;
const MAX_WORDS = 10_000;
const MAX_EXPORTS = 100;
const ASSIGNMENT = /^\w+=/;

/** `./node_modules/.bin/vercel`, `vercel@latest`, `$(which vercel)` and `C:\bin\Vercel.exe` are all `vercel`. */
export function programName(path: string): string {
  const name = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  if (/\.(exe|cmd|bat)$|^(pawl|np[mx])\.(ps1|[cm]?js)$/i.test(name)) return name.replace(/\.\w+$/, '').toLowerCase();
  return name.replace(/^\$\((?:which|command -v) (\S+)\)$/, '$1').replace(/(?<=.)@[\w.^~-]+$/, '');
}

/** The text that a command reads, where the line spells it out. */
export function inputOf({ input, from }: SimpleCommand): string | undefined {
  if (input !== undefined || !from) return input;
  const [program, ...args] = from.words;
  if (program === 'echo' || program === 'printf') return afterOptions(args).join('\n').replaceAll('\\n', '\n');
  return program === 'cat' ? from.input : undefined;
}

const isSpent = ({ chars, words }: Reading): boolean => chars < 0 || words < 0;

function remember({ words: [program, ...args], sets }: SimpleCommand, { variables, exported }: Reading): void {
  for (const { name, values } of sets) {
    const filled = values.flatMap((value) => fillIn(value, variables));
    if (filled.length > MAX_VALUES) variables.delete(name);
    else variables.set(name, filled);
    if (program === 'export' && exported.size < MAX_EXPORTS) exported.set(name, `${name}=${filled[0] ?? ''}`);
  }
  if (program === 'read' || program === 'unset') for (const name of args) variables.delete(name);
}

function readScript(line: string, outer: SimpleCommand | undefined, reading: Reading, depth: number): void {
  reading.chars -= line.length;
  if (depth > MAX_DEPTH || isSpent(reading)) return void reading.unread.push(line);
  const { broken, commands } = parseShell(line);
  if (broken) reading.unread.push(line);
  for (const command of commands) {
    const [first = '', ...args] = command.words;
    // A variable in the program's place may hold a whole command.
    const program = fillIn(first, reading.variables).flatMap((word) => (word === first ? [word] : word.split(/\s+/)));
    const words = [...program, ...args.flatMap((word) => fillIn(word, reading.variables))];
    remember(command, reading);
    const inherited = outer && {
      input: command.input ?? (command.from || outer.input === line ? undefined : outer.input),
      from: command.from ?? (inputOf(outer) === line ? undefined : outer.from),
      scope: command.scope ?? outer.scope,
      ...(outer.remote && { remote: outer.remote }),
    };
    const env = [...(outer?.env ?? reading.exported.values()), ...command.env];
    unwrap({ ...command, ...inherited, words, env }, reading, depth);
    if (isSpent(reading)) return void reading.unread.push(line);
  }
}

function enter(inner: Inner, wrapper: SimpleCommand, reading: Reading, depth: number): void {
  const { words = [], line, remote, folder } = inner;
  const [program = ''] = wrapper.words;
  const outer: SimpleCommand = {
    ...wrapper,
    sets: [],
    scope: /^(eval|builtin|command)$/.test(program) ? wrapper.scope : { outer: wrapper.scope },
    ...(remote && { remote }),
    // What `find` runs is fed by `find`, as what `xargs` runs is by the pipe.
    ...(/^(find|fd|fdfind)$/.test(program) && { from: wrapper }),
  };
  if (folder) reading.commands.push({ ...outer, words: ['cd', folder], writes: [], overwrites: [] });
  if (line) readScript(line, outer, reading, depth + 1);
  const start = words.findIndex((word) => !ASSIGNMENT.test(word));
  if (start < 0) return;
  if (depth >= MAX_DEPTH) return void reading.unread.push(words.join(' '));
  unwrap({ ...outer, words: words.slice(start), env: [...outer.env, ...words.slice(0, start)] }, reading, depth + 1);
}

function unwrap(command: SimpleCommand, reading: Reading, depth: number): void {
  const [path = '', ...args] = command.words;
  const program = programName(path);
  const own = { ...command, words: [program, ...args] };
  const input = inputOf(command);
  reading.words -= own.words.length + own.env.length;
  reading.chars -= own.words.reduce((sum, word) => sum + word.length, input?.length ?? 0);
  if (isSpent(reading)) return;
  reading.commands.push(own);
  const inners = [...(wrapperFor(program)?.(args, input) ?? []), ...inlineCommands(program, args, input)];
  for (const inner of inners) if (!isSpent(reading)) enter(inner, own, reading, depth);
}

export function readLine(line: string): ShellLine {
  const reading: Reading = {
    commands: [],
    unread: [],
    variables: new Map(),
    exported: new Map(),
    chars: MAX_CHARS,
    words: MAX_WORDS,
  };
  readScript(line, undefined, reading, 0);
  return reading;
}

export const commandsIn = (line: string): readonly SimpleCommand[] => readLine(line).commands;
