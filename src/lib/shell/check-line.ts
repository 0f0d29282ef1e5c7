import { posix } from 'node:path';
import { pathWithin } from '../text/paths';
import { shellWord } from '../text/quote';
import { redact } from '../text/redact';
import { byProgram } from './options';
import { parseShell, type SimpleCommand } from './syntax';

const PACKAGE_MANAGERS = new Set(['npm', 'pnpm', 'yarn']);

/** Options that change how much a runner says, or how soon it gives up, and never which tests it runs. */
const ONLY_OUTPUT = byProgram({
  'npm pnpm yarn': /^(--silent|-s)$/,
  pytest: /^(-[qvxs]+|-r\w+|--(quiet|verbose|no-header|exitfirst|(tb|color|maxfail|durations)=\w+))$/,
  python: /^(-[vq]|--verbose)$/,
  go: /^(-v|-count=1)$/,
  cargo: /^(-q|--quiet)$/,
});

/** One spelling for the many ways to run the same tests. */
export function plainWords(words: readonly string[]): string[] {
  const line = [...words];
  if (/(^|\/)python[\d.]*$/.test(line[0] ?? '')) line[0] = 'python';
  if (line[0] === 'python' && line[1] === '-m' && line[2] === 'pytest') line.splice(0, 2);
  if (/\/pytest$/.test(line[0] ?? '')) line[0] = 'pytest';
  const [program = '', ...args] = line;
  const isRunner = program !== 'python' || args[1] === 'unittest';
  const noise = isRunner ? ONLY_OUTPUT.get(program) : undefined;
  const kept = args.filter((arg) => !noise?.test(arg));
  if (PACKAGE_MANAGERS.has(program)) {
    if (/^run(-script)?$/.test(kept[0] ?? '') && kept[1] === 'test') kept.shift();
    if (kept[0] === 't') kept[0] = 'test';
  }
  return [program, ...kept];
}

interface CheckPlace {
  readonly root: string;
  readonly cwd: string;
  /** Where `cd target` leads, with links followed. */
  readonly enter: (from: string, target: string) => string;
  /** The folder whose `package.json` a package manager would use from this one. */
  readonly packageFolder: (folder: string) => string;
}

/** A shell line read as a check. Keys are canonical spellings, so that two ways to type one check compare equal. */
export interface CheckLine {
  readonly key: string;
  /** The line's exit code is that of its last statement, a chain of plain commands. */
  readonly plain: boolean;
  /** Other statements ran before the chain. */
  readonly preceded: boolean;
}

const HARMLESS_ENV = /^(CI|NO_COLOR|FORCE_COLOR|TERM)=/;
/** After one of these, a later command may not run, or may not be what its name says. */
const SUBVERTS = new Set(['exit', 'return', 'exec', 'alias', 'trap', 'eval', 'hash', 'enable', 'pushd', 'popd']);

function spelling({ words, env, writes }: SimpleCommand): string {
  const [program = '', ...kept] = plainWords(words);
  // A check may log to a file and stay the same check, but `echo 1 >> cart.js` after one is an edit.
  const edits = /^(echo|git)$/.test(program) ? writes.filter((path) => !path.startsWith('/dev/')) : [];
  const spelled = [...[program, ...kept].map(shellWord), ...edits.map((path) => `> ${shellWord(path)}`)];
  return [...env.filter((pair) => !HARMLESS_ENV.test(pair)), ...spelled].join(' ');
}

export function readCheckLine(line: string, { root, cwd, enter, packageFolder }: CheckPlace): CheckLine {
  const inFolder = (folder: string, text: string): string => {
    const inner = pathWithin(root, folder) ?? posix.normalize(folder);
    // The ledger stores keys redacted.
    const key = /[=:]|--/.test(text) ? redact(text) : text;
    return inner === '' ? key : `cd ${shellWord(inner)} && ${key}`;
  };
  const { broken, definesFunction, commands, statements } = parseShell(line);
  const last = statements.at(-1);
  const chain = last?.pipelines.flatMap(({ stages }) => (stages.length === 1 && stages[0] ? [stages[0]] : [])) ?? [];
  const subverted = commands.some(
    ({ words, env }) =>
      SUBVERTS.has(words[0] ?? '') || movesToUnknownFolder(words) || [...env, ...words].some(setsPath),
  );
  if (broken || definesFunction || subverted || !last || last.masked || chain.length < last.pipelines.length) {
    return { key: inFolder(cwd, line.trim()), plain: false, preceded: false };
  }
  let folder = cwd;
  const moved = ({ words }: SimpleCommand): boolean => {
    if (words[0] === 'cd') folder = enter(folder, words.at(-1) ?? '');
    return words[0] === 'cd';
  };
  const earlier = statements.slice(0, -1).flatMap(({ pipelines }) => pipelines.flatMap(({ stages }) => stages));
  const preceded = earlier.filter((command) => !command || !moved(command)).length > 0;
  const parts = chain.flatMap((command) => {
    if (moved(command)) return [];
    // A folder that a plan names may not have its manifest yet.
    const climbs = folder === cwd && PACKAGE_MANAGERS.has(command.words[0] ?? '');
    return [inFolder(climbs ? packageFolder(folder) : folder, spelling(command))];
  });
  return { key: preceded ? inFolder(cwd, line.trim()) : parts.join(' && '), plain: parts.length > 0, preceded };
}

const movesToUnknownFolder = ([program, ...args]: readonly string[]): boolean =>
  program === 'cd' && /^-?$|^~[^/]|[$`*?]/.test(args.at(-1) ?? '');

const setsPath = (word: string): boolean => word.startsWith('PATH=');

/** A plan's `| head` or `| tail` only shortens the output, and would hide the exit code. */
export function withoutPager(line: string): string {
  const pipeline = parseShell(line).statements.at(-1)?.pipelines.at(-1);
  const pager = /^(head|tail)$/.test(pipeline?.stages.at(-1)?.words[0] ?? '');
  const end = pipeline?.ends.at(-2);
  return pager && end !== undefined ? withoutPager(line.slice(0, end)) : line.trim();
}
