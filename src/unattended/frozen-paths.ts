import type { Facts } from '../run/facts';
import { entriesOf, type Run } from '../run/fold';
import { fewOf } from '../text/excerpt';
import { matchesAny } from '../text/glob';

/** Git names a file like `app/[id].png` literally, so a path counts as itself as well as a glob. */
export function among(patterns: readonly string[]): (path: string) => boolean {
  const matches = matchesAny(patterns);
  return (path) => matches(path) || patterns.some((each) => path === each || path.startsWith(`${each}/`));
}

/** The files that were frozen during the run and are no longer as they were. */
export const thawed = (run: Run, facts: Facts): string[] => [
  ...new Set(entriesOf(run, 'froze').flatMap(({ paths, mark }) => facts.changedSince(mark).filter(among(paths)))),
];

export const putBack = (paths: readonly string[]): string =>
  `Must not change: ${fewOf(paths)}. Take those edits back (\`git stash push -u -- PATH\`, or \`git revert\` if committed). If they are needed, the user can \`/pawl:waive REASON\`.`;
