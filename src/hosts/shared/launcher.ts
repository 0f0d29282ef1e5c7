import { delimiter, join, sep } from 'node:path';
import { parse } from 'unbash';
import { shellWord } from '../../lib/text/quote';
import { isFile } from '../../system/files';
import { type Env, pluginRoot } from '../../system/plugin/folders';
import { fieldOf, listOf } from '../payload';

const SCRIPT = shellWord(join(pluginRoot, 'bin', 'pawl').replaceAll(sep, '/'));
const LAUNCHER = sep === '/' ? SCRIPT : `node ${SCRIPT}`;

export const isOnPath = (program: string, env: Env): boolean =>
  (env.PATH ?? env.Path ?? '')
    .split(delimiter)
    .some((folder) => folder && ['', '.cmd', '.exe'].some((ending) => isFile(join(folder, program + ending))));

/** Programs that run the rest of their line. */
const WRAPPERS = ['env', 'time', 'timeout', 'nice', 'nohup', 'command', 'exec'];
const BRANCHES = ['commands', 'command', 'clause', 'then', 'elif', 'else', 'body'];

/** Where `pawl` is the program of a command. In quotes, here-documents and arguments it is only text. */
function placesOfPawl(node: unknown): number[] {
  if (Array.isArray(node)) return node.flatMap(placesOfPawl);
  if (!node) return [];
  if (fieldOf(node, 'type') !== 'Command') return BRANCHES.flatMap((key) => placesOfPawl(fieldOf(node, key)));
  const name = fieldOf(node, 'name');
  const wrapped = WRAPPERS.some((wrapper) => wrapper === fieldOf(name, 'text'));
  const program = wrapped
    ? listOf(node, 'args').find((word) => !/^[-\d]|=/.test(String(fieldOf(word, 'text'))))
    : name;
  return fieldOf(program, 'text') === 'pawl' ? [Number(fieldOf(program, 'pos'))] : [];
}

/** The line with `pawl` spelled as this copy's path, for a shell that does not have it on the PATH. */
export function withLauncher(line: string): string {
  if (!/\bpawl\b/.test(line)) return line;
  return placesOfPawl(parse(line))
    .toSorted((a, b) => b - a)
    .reduce((text, at) => `${text.slice(0, at)}${LAUNCHER}${text.slice(at + 'pawl'.length)}`, line);
}

/** The line as the agent wrote it. */
export const withoutLauncher = (line: string): string => line.replaceAll(LAUNCHER, 'pawl');
