import type { RunRecord } from '../../core/ledger/schema';
import type { Facts } from '../../core/run/facts';
import type { Run } from '../../core/run/fold';

/** Keeps a file that people read in step with the ledger. `added` has just been recorded, and `run` includes it. */
export type Mirror = (run: Run, added: readonly RunRecord[], facts: Facts) => void;
