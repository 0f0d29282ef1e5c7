import type { Repo } from '../../core/run/code';
import { askGit, tryGit } from './git';
import { branchOf, trunkNames } from './repo';

export const isAncestor = (repo: Repo, older: string, newer: string): boolean =>
  tryGit(repo.root, ['merge-base', '--is-ancestor', older, newer]).ok;

/** The latest 50. */
export const commitsSince = (repo: Repo, base: string, tip = 'HEAD'): string[] =>
  tryGit(repo.root, ['log', '--format=%h %s', '-50', base ? `${base}..${tip}` : tip])
    .out.split('\n')
    .filter(Boolean);

/** Where work that began at `base` begins at `tip`, after any rebase or merge of the trunk, so that it is shown alone. */
export function baseAfterRebase(repo: Repo, base: string, tip = 'HEAD'): string {
  if (!base || base === tip) return base;
  const ask = (...args: string[]): string => askGit(repo.root, ...args);
  if (!isAncestor(repo, base, tip)) {
    // A rebase keeps each commit's author time and subject.
    const identity = ask('log', '-1', '--format=%at %s', base);
    const twin = ask('log', '-500', '--format=%H %at %s', tip)
      .split('\n')
      .find((line) => line.slice(line.indexOf(' ') + 1) === identity);
    return twin?.split(' ')[0] ?? ask('merge-base', base, tip);
  }
  const trunks = trunkNames(repo);
  if (trunks.includes(branchOf(repo) ?? '')) return base;
  const refs = trunks.flatMap((name) => [`refs/heads/${name}`, `refs/remotes/origin/${name}`]);
  const tips = ask('for-each-ref', '--format=%(objectname)', ...refs)
    .split('\n')
    .filter(Boolean);
  const fork = tips.length > 0 ? ask('merge-base', tip, ...tips) : '';
  return fork && fork !== base && fork !== ask('rev-parse', tip) && isAncestor(repo, base, fork) ? fork : base;
}
