import { join, resolve, sep } from 'node:path';
import { parse } from 'unbash';
import type { HookEvent } from '../../core/events/event';
import { powerShellAsPosix } from '../../lib/shell/powershell';
import { shellWord } from '../../lib/text/quote';
import { pluginRoot } from '../../system/plugin/folders';
import { isOnPath } from '../../system/process/run';
import { fieldOf, listOf, textOf } from '../payload';
import type { Hearing } from './terminal-host';

/** A host's names for the tools that Pawl watches. `powerShell` has those of its shells that are not POSIX. */
export type Tools = Readonly<
  Record<'shell' | 'powerShell' | 'edit' | 'research' | 'skill' | 'question' | 'agent', readonly string[]>
>;

export const onWindows = (tool: string): string[] => (process.platform === 'win32' ? [tool] : []);

const BIN = join(pluginRoot, 'bin');
const BY_PATH =
  sep === '/' ? shellWord(join(BIN, 'pawl')) : `node ${shellWord(join(BIN, 'pawl').replaceAll(sep, '/'))}`;
/** Copilot takes a program's path for a file outside the project, and asks about it each time. */
export const BY_NAME = sep === '/' ? `PATH="$PATH":${shellWord(BIN)} pawl` : BY_PATH;

/** Programs that run the rest of their line. */
const WRAPPERS = ['env', 'time', 'timeout', 'nice', 'nohup', 'command', 'exec'];
const BRANCHES = ['commands', 'command', 'clause', 'then', 'elif', 'else', 'body'];

/** Where `pawl` is the program of a command. In quotes, here-documents and arguments it is only text. */
function placesOfPawl(node: unknown): { at: number; wrapped: boolean }[] {
  if (Array.isArray(node)) return node.flatMap(placesOfPawl);
  if (!node) return [];
  if (textOf(node, 'type') !== 'Command') return BRANCHES.flatMap((key) => placesOfPawl(fieldOf(node, key)));
  const wrapped = WRAPPERS.includes(textOf(node, 'name', 'text'));
  const isProgram = (word: unknown): boolean => !/^[-\d]|=/.test(textOf(word, 'text'));
  const program = wrapped ? listOf(node, 'args').find(isProgram) : fieldOf(node, 'name');
  return textOf(program, 'text') === 'pawl' ? [{ at: Number(fieldOf(program, 'pos')), wrapped }] : [];
}

/** The line with `pawl` spelled as this copy's path, for a shell that does not have it on the PATH. */
export const withLauncher = (line: string, launcher = BY_PATH): string =>
  (line.includes('pawl') ? placesOfPawl(parse(line)) : [])
    .toSorted((a, b) => b.at - a.at)
    .reduce(
      (text, { at, wrapped }) => `${text.slice(0, at)}${wrapped ? BY_PATH : launcher}${text.slice(at + 'pawl'.length)}`,
      line,
    );

/** The line as the agent wrote it. */
export const withoutLauncher = (line: string): string => line.replaceAll(BY_NAME, 'pawl').replaceAll(BY_PATH, 'pawl');

/** The input of a shell tool, if it has to change for `pawl` to be found. */
export function reachingPawl({ shell }: Tools, { tool, input, env }: Hearing, launcher?: string): object | undefined {
  const given = shell.includes(tool) ? textOf(input, 'command') : '';
  const command = given.includes('pawl') && !isOnPath('pawl', env) ? withLauncher(given, launcher) : given;
  return command === given ? undefined : { ...Object(input), command };
}

export const shellLine = (command: string, isPowerShell: boolean): { command: string; dialect?: 'powershell' } =>
  isPowerShell ? { command: powerShellAsPosix(command), dialect: 'powershell' } : { command };

const PATCH_TARGET = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$/gm;

/** An edit names one file, or is a patch that may touch several. */
function editedPaths(input: unknown): string[] {
  const path = ['file_path', 'filePath', 'path'].map((key) => textOf(input, key)).find(Boolean);
  const patch = typeof input === 'string' ? input : Object.values(input ?? {}).join('\n');
  return path ? [path] : [...patch.matchAll(PATCH_TARGET)].map(([, target = '']) => target);
}

/** What a call of any tool but the agent tool means. It has a `result` once it has run. */
export function toolEvents(tools: Tools, hearing: Hearing, result?: { output: string; exit?: number }): HookEvent[] {
  const { tool, input, cwd } = hearing;
  if (tools.shell.includes(tool)) {
    const line = shellLine(withoutLauncher(textOf(input, 'command')), tools.powerShell.includes(tool));
    return [result ? { kind: 'after-shell', ...line, ...result } : { kind: 'before-shell', ...line }];
  }
  const kind = result ? 'after-edit' : 'before-edit';
  if (tools.edit.includes(tool)) return editedPaths(input).map((path) => ({ kind, path: resolve(cwd, path) }));
  if (tools.research.includes(tool)) return result ? [{ kind: 'after-research' }] : [];
  if (tools.skill.includes(tool))
    return result ? [{ kind: 'skill', name: textOf(input, 'skill') || textOf(input, 'name') }] : [];
  if (result) return [];
  return [tools.question.includes(tool) ? { kind: 'before-question' } : { kind: 'before-tool', name: tool, input }];
}

/** The patterns by which a host calls a hook only for the tools that matter. `others` matches MCP servers' tools. */
export const toolMatchers = ({ shell, edit, research, skill, question, agent }: Tools, others: string) => ({
  before: `^(${[...shell, ...edit, ...question, ...agent, others].join('|')})$`,
  after: `^(${[...shell, ...edit, ...research, ...skill, ...agent].join('|')})$`,
});
