import { markOf } from '../../core/checks/check-record';
import type { SessionRecord } from '../../core/ledger/schema';
import type { Facts } from '../../core/run/facts';
import { diffFiles } from '../../lib/diff';
import type { Change } from './io/subject';

/** The session's record of a panel's review, still without its verdict: which files it was shown, in what state. */
export function panelReview(
  { repo, tip, subject }: Change,
  facts: Facts,
): Extract<SessionRecord, { type: 'reviewed' }> {
  return {
    type: 'reviewed',
    root: repo.root,
    mark: tip ? { head: tip, tree: tip, dirty: {} } : markOf(facts.snapshot(repo)),
    paths: [...new Set(diffFiles(subject.diff).flatMap(({ path, from }) => [path, from]))],
  };
}
