import type { SessionRecord } from '../ledger/schema';
import { diffFiles } from '../panel/diff-files';
import type { Change } from '../panel/subject';
import { markOf } from '../run/check-record';
import type { Facts } from '../run/facts';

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
