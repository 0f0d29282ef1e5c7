import { resolve } from 'node:path';
import { deny, reaction } from '../../../core/events/reaction';
import { type PlacedCommand, pawlCalls, placedCommands } from '../../../core/events/shell-calls';
import type { Facts } from '../../../core/run/facts';

const READERS = ['reviewer', 'explorer'] as const;
const GIT_READS = new Set(
  'status diff log show blame grep ls-files ls-tree cat-file rev-parse rev-list merge-base describe shortlog diff-tree range-diff patch-id name-rev for-each-ref show-ref check-ignore archive help version'.split(
    ' ',
  ),
);
const GIT_LISTS =
  /^(branch|tag|remote|reflog)( (-[arvl]+|--(list|all|show-current|contains|merged)\b.*|show\b.*))*$|^(stash|worktree) (list|show)\b|^config (--get|--list|-l)/;
const FILE_WRITERS = new Set(['rm', 'mv', 'touch', 'tee', 'truncate', 'chmod', 'rmdir', 'mkdir', 'patch']);
const PAWL_READS = new Set(['show', 'status', 'lint', 'report', 'verify', 'verdict', 'guard', 'pr', 'unit']);

function changesCheckout({ git, words, writes, folder }: PlacedCommand, facts: Facts): boolean {
  const inside = (path: string): boolean =>
    !/^[$~]/.test(path) &&
    facts.repo !== undefined &&
    facts.repoAt(resolve(folder, path))?.commonDir === facts.repo.commonDir;
  if (writes.some(inside)) return true;
  if (git) return git.length > 0 && inside('.') && !GIT_READS.has(git[0] ?? '') && !GIT_LISTS.test(git.join(' '));
  const [program = '', ...args] = words;
  const paths = args.filter((arg) => !arg.startsWith('-'));
  const editsInPlace = /^(sed|perl)$/.test(program) && args.some((arg) => /^-\w*i|^--in-place/.test(arg));
  if (editsInPlace || program === 'cp' || program === 'ln') return paths.slice(-1).some(inside);
  return (
    (FILE_WRITERS.has(program) && paths.some(inside)) ||
    (args.some((arg) => /^--(fix|write)$/.test(arg)) && inside('.'))
  );
}

/** Whatever gets past this makes the verdict stale, since the tree id changes. */
export const readOnlyReviewer = reaction('record', ['before-edit', 'before-shell'], (event, facts) => {
  if (!READERS.some((role) => event.agent?.type === facts.host.agentType(role))) return undefined;
  const changes =
    event.kind === 'before-edit' ||
    placedCommands(event.command, facts).some((command) => changesCheckout(command, facts)) ||
    pawlCalls(event.command, facts).some(([name = '']) => !PAWL_READS.has(name));
  return changes
    ? deny(
        'A reviewer or explorer cannot change the checkout. Read with `git show REV:PATH` or `git diff`, and report what you found.',
      )
    : undefined;
});
