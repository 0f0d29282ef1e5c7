import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isStandIn, type Mark, type Repo } from '../../../core/run/code';
import { Refusal } from '../../../lib/problem/errors';
import { fewOf } from '../../../lib/text/excerpt';
import { savePatch } from '../../../system/git/changes';
import { fields, git } from '../../../system/git/git';
import { nestedAt } from '../../../system/git/status';
import type { GatheredFacts } from '../../../system/workspace/gather-facts';

/** Puts the files that a round changed back as they were at `base`, after saving the attempt as a patch. */
export function undoSince(repo: Repo, base: Mark, facts: GatheredFacts, patchFile: string): void {
  const changed = facts.changedSince(base);
  // Git holds no copy of what was uncommitted then.
  const lost = changed.filter((path) => Object.hasOwn(base.dirty, path));
  if (lost.length > 0)
    throw new Refusal(
      `${fewOf(lost)} had uncommitted edits before this round, so Pawl cannot restore that. Take your edits there back by hand, then \`pawl round undo\` again.`,
    );
  const { dirty } = facts.snapshot();
  const isNested = (path: string): boolean =>
    path !== '.' && (nestedAt(repo, path) !== undefined || isNested(dirname(path)));
  const unsaved = changed.filter((path) => isStandIn(dirty[path] ?? '') || isNested(path));
  if (unsaved.length > 0)
    throw new Refusal(
      `A patch cannot hold ${fewOf(unsaved)}: too large, unreadable or in a nested repository. Take that back by hand, then \`pawl round undo\` again.`,
    );
  savePatch(repo, base, facts.snapshot(), changed, facts.notCode(), patchFile);
  const known = new Set([
    ...fields(git(repo.root, ['ls-files', '-z'])),
    ...fields(git(repo.root, ['ls-tree', '-r', '-z', '--name-only', base.head])),
  ]);
  for (const path of changed) if (!known.has(path)) rmSync(join(repo.root, path), { force: true });
  const input = changed.flatMap((path) => (known.has(path) ? [`${path}\0`] : [])).join('');
  const restore = [
    'restore',
    `--source=${base.head}`,
    '--staged',
    '--worktree',
    '--pathspec-from-file=-',
    '--pathspec-file-nul',
  ];
  if (input) git(repo.root, ['--literal-pathspecs', ...restore], { input });
}
