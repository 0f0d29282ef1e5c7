import { dirname, join } from 'node:path';
import { markOf } from '../../../core/checks/check-record';
import type { Mark, Repo } from '../../../core/run/code';
import type { Facts } from '../../../core/run/facts';
import type { Run } from '../../../core/run/fold';
import { matchesAny } from '../../../lib/text/paths';
import { withoutChanges } from '../../../system/git/changes';
import { fields, git, statOf } from '../../../system/git/git';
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

/** A feature's working files are never code. One that lies apart from the first of them may be something else. */
export function hiddenByName({ root, start }: Run, facts: GatheredFacts): string[] {
  const hidden = facts.notCode().pathspecs;
  const ownFolder = start.source.kind === 'task-plan' && dirname(start.source.name);
  return facts.registry.features.flatMap(({ workingFiles: [main = '', ...others] = [] }) => {
    const pathspecs = others.map((name) => `:(glob)**/${name}`).filter((each) => hidden.includes(each));
    if (pathspecs.length === 0) return [];
    const listed = (...args: string[]): string[] => fields(git(root, [...args, '-z', '--', ...pathspecs]));
    const written = listed('ls-files', '--cached', '--others', '--exclude-standard').filter(
      (path) =>
        (statOf(root, path)?.mtimeMs ?? 0) > Date.parse(start.at) &&
        !facts.exists(join(dirname(path), main)) &&
        dirname(path) !== ownFolder &&
        !matchesAny(['.pawl', ...facts.settings().planFolders])(path),
    );
    if (written.length === 0 || !start.base.head) return written;
    // A new worktree or a rebase writes files too, and changes none.
    const differ = [...listed('ls-files', '--others'), ...listed('diff', '--name-only', start.base.head)];
    return written.filter((path) => differ.includes(path));
  });
}
