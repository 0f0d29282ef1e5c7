import { type PlacedCommand, place } from '../../lib/shell/placed';
import type { Facts } from '../run/facts';

export type { PlacedCommand };

/** The arguments of each `pawl` command in a line, subcommand first. */
export const pawlCalls = (line: string, facts: Facts): (readonly string[])[] =>
  line.replace(/["'\\]/g, '').includes('pawl')
    ? facts
        .commandsIn(line)
        .flatMap(({ words: [program, first = '', ...rest] }) =>
          program === 'pawl' ? [first === '--json' ? rest : [first, ...rest]] : [],
        )
    : [];

/** The commands that a line would run on this machine, each with its folder. */
export const placedCommands = (line: string, facts: Facts): PlacedCommand[] =>
  place(facts.commandsIn(line), facts.cwd).filter(({ remote }) => !remote);
