import { concernsOpen, implementersOf } from '../../core/agents/rounds';
import { CHECK_COMMAND } from '../../core/checks/results';
import type { CurrentStep } from '../../core/run/facts';
import { contractInForce } from '../unattended/contract';

export type DriverMove =
  | 'review'
  | 'implement'
  | 'check'
  | 'condition'
  | 'commit'
  | 'make-lanes'
  | 'drive-lanes'
  | 'goals'
  | 'pass-concerns'
  | 'park-question'
  | 'decision';

/** The gates that edits alone can meet. A playbook's other steps need a model that runs Pawl's commands. */
const MET_BY_EDITS = new Set<string>(['work', 'repair', 'green', 'committed', 'examined', 'proof', 'condition']);
/** No edit of the code mends these. */
const BROKEN_SET_UP = new Set(['not-installed', 'unfinished', 'no-checks', 'not-checked', 'not-examined']);

/** What the driver does about the current need. `tried` says whether it has made a move on this step and code. */
export function nextMove(context: CurrentStep, tried: (move: DriverMove) => boolean): DriverMove {
  const { need, unmet } = context;
  const first = unmet[0]?.name;
  if (!first || need.user || need.kind === 'ruling') return 'decision';
  if (first === 'goals') return need.command ? 'goals' : 'decision';
  if (first === 'lane') return need.command ? 'make-lanes' : 'drive-lanes';
  if (need.review) return 'review';
  const latest = implementersOf(context).at(-1);
  if (first === 'work' && !need.work) {
    if (latest && concernsOpen(context, latest)) return 'pass-concerns';
    const mayPark = latest?.report?.status === 'NEEDS_CONTEXT' && contractInForce(context.run);
    return mayPark && !tried('park-question') ? 'park-question' : 'decision';
  }
  if (!context.step.tasks && !MET_BY_EDITS.has(first)) return 'decision';
  if (need.work) return 'implement';
  if (first === 'condition') return !need.command ? 'decision' : tried('condition') ? 'implement' : 'condition';
  if (need.command === CHECK_COMMAND && !tried('check')) return 'check';
  if (first === 'committed') return tried('commit') ? 'implement' : 'commit';
  return BROKEN_SET_UP.has(need.code ?? '') ? 'decision' : 'implement';
}
