import type { RunRecord } from '../../core/ledger/schema';
import { endedWithNoCode } from '../../core/run/ending';
import type { Facts } from '../../core/run/facts';
import { entriesOf, type Run } from '../../core/run/fold';
import type { Need } from '../../core/run/gate';
import { nobodyThere } from '../../core/run/presence';
import { digestAt } from '../../core/run/step-document';
import { oneLine } from '../../lib/text/excerpt';
import { howToAsk } from './asking';

/** Approved documents go on with the work, so that an edit voids the yes under later steps too. */
export const approvedIn = (run: Run): RunRecord[] =>
  [...run.closed.values()].flatMap(({ approved }) => (approved ? [{ type: 'agreed' as const, ...approved }] : []));

/** The same, from a run that only designed what the next one builds. */
export const agreedIn = (earlier: Run | undefined): RunRecord[] =>
  earlier && endedWithNoCode(earlier) ? approvedIn(earlier) : [];

export function editedSinceAgreed(run: Run, facts: Facts): Need | undefined {
  const latest = new Map(entriesOf(run, 'agreed').map(({ path, digest }) => [path, digest]));
  const [path] = [...latest].find(([each, digest]) => facts.exists(each) && digestAt(facts, each) !== digest) ?? [];
  if (!path || nobodyThere(facts) || facts.settings().autonomy) return undefined;
  return {
    kind: 'approval',
    code: 'approval',
    user: true,
    approves: [{ type: 'agreed', path, digest: digestAt(facts, path) }],
    missing: [
      `${oneLine(path)} changed after the yes. The user must approve it again. Tell them what changed. ${howToAsk(facts)}`,
    ],
  };
}
