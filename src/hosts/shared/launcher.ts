import { delimiter, join, sep } from 'node:path';
import { parse } from 'unbash';
import { shellWord } from '../../lib/text/quote';
import { isFile } from '../../system/files';
import { type Env, pluginRoot } from '../../system/plugin/folders';
import { fieldOf, listOf } from '../payload';

const BIN = join(pluginRoot, 'bin');
const BY_PATH =
  sep === '/' ? shellWord(join(BIN, 'pawl')) : `node ${shellWord(join(BIN, 'pawl').replaceAll(sep, '/'))}`;
/** Copilot takes a program's path for a file outside the project, and asks about it each time. */
export const BY_NAME = sep === '/' ? `PATH="$PATH":${shellWord(BIN)} pawl` : BY_PATH;

export const isOnPath = (program: string, env: Env): boolean =>
  (env.PATH ?? env.Path ?? '')
    .split(delimiter)
    .some((folder) => folder && ['', '.cmd', '.exe'].some((ending) => isFile(join(folder, program + ending))));

/** Programs that run the rest of their line. */
const WRAPPERS = ['env', 'time', 'timeout', 'nice', 'nohup', 'command', 'exec'];
const BRANCHES = ['commands', 'command', 'clause', 'then', 'elif', 'else', 'body'];

/** Where `pawl` is the program of a command. In quotes, here-documents and arguments it is only text. */
function placesOfPawl(node: unknown): { at: number; wrapped: boolean }[] {
  if (Array.isArray(node)) return node.flatMap(placesOfPawl);
  if (!node) return [];
  if (fieldOf(node, 'type') !== 'Command') return BRANCHES.flatMap((key) => placesOfPawl(fieldOf(node, key)));
  const name = fieldOf(node, 'name');
  const wrapped = WRAPPERS.some((wrapper) => wrapper === fieldOf(name, 'text'));
  const program = wrapped ? listOf(node, 'args').find((word) => !/^[-\d]|=/.test(String(fieldOf(word, 'text')))) : name;
  return fieldOf(program, 'text') === 'pawl' ? [{ at: Number(fieldOf(program, 'pos')), wrapped }] : [];
}

/** The line with `pawl` spelled as this copy's path, for a shell that does not have it on the PATH. */
export function withLauncher(line: string, launcher = BY_PATH): string {
  if (!/\bpawl\b/.test(line)) return line;
  return placesOfPawl(parse(line))
    .toSorted((a, b) => b.at - a.at)
    .reduce(
      (text, { at, wrapped }) => `${text.slice(0, at)}${wrapped ? BY_PATH : launcher}${text.slice(at + 'pawl'.length)}`,
      line,
    );
}

/** The line as the agent wrote it. */
export const withoutLauncher = (line: string): string => line.replaceAll(BY_NAME, 'pawl').replaceAll(BY_PATH, 'pawl');
