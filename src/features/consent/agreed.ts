import type { RunRecord } from '../../core/ledger/schema';
import { endedWithNoCode } from '../../core/run/ending';
import type { Facts } from '../../core/run/facts';
import { entriesOf, type Run } from '../../core/run/fold';
import type { Need } from '../../core/run/gate';
import { nobodyThere } from '../../core/run/presence';
import { digestAt } from '../../core/run/step-document';
import { oneLine } from '../../lib/text/excerpt';
import { howToAsk } from './asking';

/** A design's approved documents go on to the run that builds it, so that an edit voids the yes there too. */
export const agreedIn = (design: Run | undefined): RunRecord[] =>
  design && endedWithNoCode(design)
    ? [...design.closed.values()].flatMap(({ approved }) =>
        approved ? [{ type: 'agreed' as const, ...approved }] : [],
      )
    : [];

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
      `${oneLine(path)} changed after the yes. The user must approve it again, so tell them what changed. ${howToAsk(facts)}`,
    ],
  };
}
