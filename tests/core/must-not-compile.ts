import type { RunRecord, Step } from '../../src/core/ledger/schema';
import { gate } from '../../src/core/run/gate';

// @ts-expect-error a run cannot be complete without its evidence
export const bare: RunRecord = { type: 'ended', state: 'complete', reason: '', tree: 'a' };

// @ts-expect-error no feature has declared this gate
export const misspelt = gate('gren');

// @ts-expect-error there is no such kind of step
export const kind: Step['kind'] = 'implment';
