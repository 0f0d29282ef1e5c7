import type { RunRecord } from '../ledger/schema';
import type { Facts } from '../run/facts';
import type { Run } from '../run/fold';

/** Keeps a file that people read in step with the ledger. `added` has just been recorded, and `run` includes it. */
export type Mirror = (run: Run, added: readonly RunRecord[], facts: Facts) => void;
