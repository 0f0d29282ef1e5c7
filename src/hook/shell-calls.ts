import { resolve } from 'node:path';
import type { Facts } from '../run/facts';
import type { SimpleCommand } from '../shell/syntax';

/** The arguments of each `pawl` command in a line, subcommand first. */
export const pawlCalls = (line: string, facts: Facts): (readonly string[])[] =>
  line.replace(/["'\\]/g, '').includes('pawl')
    ? facts.commandsIn(line).flatMap(({ words: [program, ...args] }) => (program === 'pawl' ? [args] : []))
    : [];

export interface PlacedCommand extends SimpleCommand {
  /** Where it runs, after any `cd` before it. */
  readonly folder: string;
  /** For git: its subcommand and what follows. */
  readonly git?: readonly string[];
}

const GIT_OPTIONS_WITH_VALUE = new Set(['-C', '-c', '--git-dir', '--work-tree', '--namespace']);

export function placedCommands(line: string, facts: Facts): PlacedCommand[] {
  let current = facts.cwd;
  return facts.commandsIn(line).map((command) => {
    const [program, ...args] = command.words;
    if (program === 'cd' || program === 'pushd') current = resolve(current, args.at(-1) ?? '/');
    if (program !== 'git') return { ...command, folder: current };
    let folder = current;
    while (args[0]?.startsWith('-')) {
      const option = args.shift() ?? '';
      const value = GIT_OPTIONS_WITH_VALUE.has(option) ? args.shift() : undefined;
      if (option === '-C') folder = resolve(folder, value ?? '');
    }
    return { ...command, folder, git: args };
  });
}
