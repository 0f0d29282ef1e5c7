import type { Reaction } from './events/reaction';
import type { RecordFormat } from './ledger/format';
import type { Describers, Section } from './report/group';
import type { Caveat } from './run/ending';
import type { Facts } from './run/facts';
import type { Run } from './run/fold';
import type { GateRule, Need } from './run/gate';
import type { HostProfile } from './run/host';
import type { Source } from './run/source';

/**
 * `reads` changes nothing. `moves` changes only Pawl's record. `edits` changes files in the run's checkout, and keeps
 * what it replaces. `runs` starts a program, sends something or changes anything else, so the host's permissions must
 * see it. `user-only` speaks for the user.
 */
export type Effect = 'reads' | 'moves' | 'edits' | 'runs' | 'user-only';

export interface CommandRule {
  readonly name: string;
  /** A function where the arguments decide it. */
  readonly effect: Effect | ((args: readonly string[]) => Effect);
  /** Its output ends with the run's next step, so a hook need not repeat that. */
  readonly printsStep?: boolean;
}

/** The pure part of a feature: all that the core knows of it. */
export interface Rules {
  readonly name: string;
  readonly records?: { readonly run?: RecordFormat; readonly session?: RecordFormat };
  readonly gates?: readonly GateRule[];
  readonly reactions?: readonly Reaction[];
  readonly sources?: readonly Source[];
  readonly commands?: readonly CommandRule[];
  /** What the user should know about the run as it stands. A status bar asks often, so it must not run git. */
  readonly caveats?: (run: Run, facts: Facts) => readonly Caveat[];
  /** Those that take a look at the run's checkout. They are not asked for once it is gone, or by a status bar. */
  readonly checkoutCaveats?: (run: Run, facts: Facts) => readonly Caveat[];
  /** How the report's log words each of its records. */
  readonly describe?: Describers;
  /** Its sections of the report, each with at most `most` items. */
  readonly report?: (run: Run, most: number) => readonly Section[];
  /** A few lines on what a run achieved, said at its end. */
  readonly summary?: (run: Run, facts: Facts) => readonly string[];
  /** Whether it has the run going on with nobody there to ask. */
  readonly unattended?: (facts: Facts) => boolean;
  /** What it needs before any step can go on. */
  readonly blocker?: (run: Run, facts: Facts) => Need | undefined;
  /** Why it paused the run, if it did. */
  readonly whyPaused?: (run: Run) => string | undefined;
  /** The names of files that it keeps beside the code, which are no part of a change. The first is the main one. */
  readonly workingFiles?: readonly string[];
}

export interface Registry<Feature extends Rules = Rules> {
  /** What their reactions say is joined in this order. */
  readonly features: readonly Feature[];
  readonly hosts: readonly HostProfile[];
}

export const gateRules = ({ features }: Registry): GateRule[] => features.flatMap(({ gates = [] }) => gates);

export const gateRule = (registry: Registry, name: string): GateRule | undefined =>
  gateRules(registry).find((rule) => rule.name === name);

export const allSources = ({ features }: Registry): Source[] => features.flatMap(({ sources = [] }) => sources);

export function commandNamed<Command extends CommandRule>(
  { features }: { readonly features: readonly { readonly commands?: readonly Command[] }[] },
  name: string | undefined,
): Command | undefined {
  const isIt = (command: Command): boolean => command.name === name;
  return features.find(({ commands }) => commands?.some(isIt))?.commands?.find(isIt);
}

/** The effect of `pawl ARGS`. Help only reads, and an unknown command might do anything. */
export function effectOf(registry: Registry, [name = '', ...args]: readonly string[]): Effect {
  if (['', 'help', '--help', '-h', '--version', '-v'].includes(name) || args[0] === '--help') return 'reads';
  const effect = commandNamed(registry, name)?.effect ?? 'runs';
  return typeof effect === 'string' ? effect : effect(args);
}
