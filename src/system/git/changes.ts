import type { Mark, Repo, Snapshot } from '../../core/run/code';
import { git, tryGit } from './git';
import { type NotCode, withoutPaths } from './glance';
import { trunkNames } from './repo';
import { withScratchIndex } from './scratch-index';
import { emptyTree, rawChanges } from './snapshot';

/** The paths whose content differs between two moments, committed or not. */
export function changedPaths(repo: Repo, from: Mark, to: Mark, notCode: NotCode): string[] {
  if (from.tree === to.tree) return [];
  const ends = (): string[] => [from.head || emptyTree(repo), to.head || emptyTree(repo)];
  const committed = new Map(
    from.head === to.head
      ? []
      : rawChanges(git(repo.root, ['diff-tree', '-r', '-z', ...ends(), ...withoutPaths(notCode.pathspecs)])).map(
          (change) => [change.path, change],
        ),
  );
  const [before, after] = [new Map(Object.entries(from.dirty)), new Map(Object.entries(to.dirty))];
  return [...new Set([...committed.keys(), ...before.keys(), ...after.keys()])].filter(
    (path) =>
      (committed.has(path) || !notCode.byproducts.has(path)) &&
      (before.get(path) ?? committed.get(path)?.before) !== (after.get(path) ?? committed.get(path)?.after),
  );
}

/** `git diff` from a commit to the working tree, new files included. */
export function diffSince(
  repo: Repo,
  base: string,
  now: Snapshot,
  notCode: NotCode,
  format: readonly string[] = [],
): string {
  return withScratchIndex(repo, [], (scratchGit) => {
    if (now.untracked.length > 0) scratchGit(['update-index', '--add', '--replace', '-z', '--stdin'], now.untracked);
    return scratchGit([...PLAIN_DIFF, ...format, base || emptyTree(repo), ...withoutPaths(notCode.pathspecs)]);
  });
}

/** Users' diff settings would change what a reviewer is shown, or run programs. */
export const PLAIN_DIFF = [
  'diff',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--src-prefix=a/',
  '--dst-prefix=b/',
];

export const isAncestor = (repo: Repo, older: string, newer: string): boolean =>
  tryGit(repo.root, ['merge-base', '--is-ancestor', older, newer]).ok;

export const commitsSince = (repo: Repo, base: string, tip = 'HEAD'): string[] =>
  tryGit(repo.root, ['log', '--format=%h %s', '-50', base ? `${base}..${tip}` : tip])
    .out.split('\n')
    .filter(Boolean);

/** Where work that began at `base` begins now, after any rebase, so that a review shows that work alone. */
export function baseAfterRebase(repo: Repo, base: string): string {
  if (!base) return base;
  const ask = (...args: string[]): string => tryGit(repo.root, args).out.trim();
  if (!isAncestor(repo, base, 'HEAD')) {
    // A rebase keeps each commit's author time and subject.
    const identity = ask('log', '-1', '--format=%at %s', base);
    const twin = ask('log', '-500', '--format=%H %at %s')
      .split('\n')
      .find((line) => line.slice(line.indexOf(' ') + 1) === identity);
    return twin?.split(' ')[0] ?? ask('merge-base', base, 'HEAD');
  }
  const head = ask('rev-parse', 'HEAD');
  const [fork = ''] = trunkNames(repo).flatMap((trunk) => ask('merge-base', trunk, 'HEAD') || []);
  const onTrunk = trunkNames(repo).includes(ask('branch', '--show-current'));
  return fork && fork !== head && !onTrunk && isAncestor(repo, base, fork) ? fork : base;
}
