import { resolve } from 'node:path';
import { afterOptions, names, valuesAfter } from './options';
import type { Scope, SimpleCommand } from './syntax';

export interface PlacedCommand extends SimpleCommand {
  /** Where it runs, after any `cd` before it. What the line leaves open stays in the path, with its `$`. */
  readonly folder: string;
  /** For git: its subcommand and what follows. */
  readonly git?: readonly string[];
}

const GIT_OPTIONS_WITH_VALUE = names('-C -c --git-dir --work-tree --namespace');
const MAX_PATH_CHARS = 1024;

/** Follows `cd` through a line. `locate` turns a folder and a word into a path. */
export function place(
  commands: readonly SimpleCommand[],
  cwd: string,
  locate: (folder: string, word: string) => string = resolve,
): PlacedCommand[] {
  const visited = new Map<Scope | undefined, { now: string; before: string }>([[undefined, { now: cwd, before: cwd }]]);
  const at = (scope: Scope | undefined): { now: string; before: string } => visited.get(scope) ?? at(scope?.outer);
  return commands.map((command) => {
    const [program, ...args] = command.words;
    const { now, before } = at(command.scope);
    if (program === 'cd' || program === 'pushd' || program === 'popd') {
      const [word = '~'] = afterOptions(args);
      const folder = program === 'popd' || word === '-' ? before : locate(now, word);
      visited.set(command.scope, { now: folder.length > MAX_PATH_CHARS ? '/$far' : folder, before: now });
    }
    if (program !== 'git') return { ...command, folder: at(command.scope).now };
    const git = afterOptions(args, GIT_OPTIONS_WITH_VALUE);
    const moves = valuesAfter(args.slice(0, args.length - git.length), '-C --work-tree');
    return { ...command, folder: moves.reduce((folder, word) => locate(folder, word), now), git };
  });
}
