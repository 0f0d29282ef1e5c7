import type { Caveat } from '../../core/run/ending';
import type { Facts } from '../../core/run/facts';
import { entriesOf, firstOpenStep, type Run } from '../../core/run/fold';
import { compact } from '../../lib/list';
import { fewOf } from '../../lib/text/excerpt';

/** Names the code that Pawl could not see. It needs git, so it waits until the last step has closed. */
export function unseenCode(run: Run, facts: Facts): Caveat[] {
  if (firstOpenStep(run)) return [];
  const { crowds, trackedOnly, dirty, untracked } = facts.snapshot();
  const { files, unread } = facts.probe.change(run.start.base);
  const hidden = facts.probe.hiddenByName(run);
  const byName =
    hidden.length > 0 && `No reviewer was shown ${fewOf(hidden)}: a file of that name is taken for planning notes.`;
  if (files.length === 0) return byName ? [{ code: 'unreviewed-files', text: byName }] : [];
  const users = entriesOf(run, 'user-saved')
    .flatMap((saved) => Object.entries(saved.files))
    .flatMap(([path, id]) => (dirty[path] === id && !untracked.includes(path) ? [path] : []));
  return compact([
    byName,
    unread.length > 0 &&
      `No reviewer was shown ${fewOf(unread)}: too large, unreadable, or a repository that came or went.`,
    crowds.length > 0 &&
      `Pawl did not look at the untracked files in ${fewOf(crowds)}, which are over 1,000. Ignore them in .gitignore, or \`git add\` them.`,
    trackedOnly &&
      'This repository is your home folder, so Pawl saw only the files that git tracks. Run `git init` in the project.',
    users.length > 0 && `Your own edits to ${fewOf(users)} during the run were not reviewed.`,
  ]).map((text) => ({ code: 'unreviewed-files', text }));
}
