import { markOf } from '../../../core/checks/check-record';
import type { Mark, Repo } from '../../../core/run/code';
import type { Facts } from '../../../core/run/facts';
import { withoutChanges } from '../../../system/git/changes';
import { isAncestor } from '../../../system/git/history';
import type { GatheredFacts } from '../../../system/workspace/gather-facts';
import { beyondEndedRun, ownChange } from '../own-changes';

/**
 * Where a new run's change starts: the code as it is, less what the agent has done for this request and nobody has
 * reviewed. `facts` are the new run's, and `before` the session's up to now.
 */
export function runBase(facts: GatheredFacts, before: Facts, repo: Repo): Mark {
  const now = markOf(facts.snapshot(repo));
  const whole = before.session ? ownChange(before, repo) : undefined;
  const own = whole && beyondEndedRun(whole, before);
  if (!own || own.paths.length === 0) return now;
  const { head } = own.base;
  const committed = own.paths.some((path) => !Object.hasOwn(now.dirty, path)) && head !== now.head;
  const from = committed && (!head || isAncestor(repo, head, now.head)) ? head : now.head;
  return withoutChanges(repo, now, own.base, own.paths, from, facts.notCode(repo));
}
