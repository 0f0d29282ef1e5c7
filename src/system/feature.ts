import type { RunRecord } from '../core/ledger/schema';
import type { Rules } from '../core/rules';
import type { Facts, Probes } from '../core/run/facts';
import type { Run } from '../core/run/fold';
import type { Command } from './cli/command';
import type { GatheredFacts } from './workspace/gather-facts';
import type { Workspace } from './workspace/workspace';

/** Keeps a file that people read in step with the ledger. `added` has just been recorded, and `run` includes it. */
export type Mirror = (run: Run, added: readonly RunRecord[], facts: Facts) => void;

/** Everything that one feature adds to Pawl: its rules, and the parts that touch the world. */
export interface Feature extends Rules {
  readonly commands?: readonly Command[];
  /** How it answers the questions that it added to `Probes`. */
  readonly probes?: (facts: GatheredFacts) => Partial<Probes>;
  readonly mirrors?: readonly Mirror[];
  /** Prepares what the current step needs, once the steps whose gates hold have closed. */
  readonly prepare?: (workspace: Workspace) => void;
}
