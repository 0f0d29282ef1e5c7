import { type PlacedCommand, place } from '../../lib/shell/placed';
import { wrappedLine } from '../../lib/shell/unwrap';
import type { Facts } from '../run/facts';

export type { PlacedCommand };

const PAWL = new Set(['pawl']);

/** The arguments of each `pawl` command in a line, subcommand first, by whatever path or wrapper it is called. */
export function pawlCalls(line: string, facts: Facts): (readonly string[])[] {
  // An encoded PowerShell command spells no name.
  if (!/pawl|pwsh|powershell/i.test(line.replace(/["'\\`]/g, ''))) return [];
  return facts
    .commandsIn(line)
    .flatMap((command) => {
      const wrapped = wrappedLine(command.words, PAWL);
      return wrapped ? facts.commandsIn(wrapped) : [command];
    })
    .flatMap(({ words: [program, first = '', ...rest] }) =>
      program === 'pawl' ? [first === '--json' ? rest : [first, ...rest]] : [],
    );
}

/** The commands that a line would run on this machine, each with its folder. */
export const placedCommands = (line: string, facts: Facts): PlacedCommand[] =>
  place(facts.commandsIn(line), facts.cwd).filter(({ remote }) => !remote);
