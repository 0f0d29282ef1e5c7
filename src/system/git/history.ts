import type { Mark, Repo } from '../../core/run/code';
import { askGit, tryGit } from './git';
import { branchOf, trunkNames } from './repo';

/** The code as a commit has it. */
export const markAt = (repo: Repo, head: string): Mark => ({
  head,
  tree: askGit(repo.root, 'rev-parse', `${head}^{tree}`),
  dirty: {},
});

export const isAncestor = (repo: Repo, older: string, newer: string): boolean =>
  tryGit(repo.root, ['merge-base', '--is-ancestor', older, newer]).ok;

/** The latest 50. */
export const commitsSince = (repo: Repo, base: string, tip = 'HEAD'): string[] =>
  tryGit(repo.root, ['log', '--format=%h %s', '-50', base ? `${base}..${tip}` : tip])
    .out.split('\n')
    .filter(Boolean);

/** Each version of a file that some commits wrote, as its object id and path. */
const versionsIn = (repo: Repo, ...commits: string[]): string[] =>
  askGit(repo.root, 'log', '--format=', '--raw', '--no-abbrev', '--no-renames', ...commits, '--')
    .split('\n')
    .flatMap((line) => (line.startsWith(':') ? line.replace(/^(?:\S+ ){3}(\S+) \S+/, '$1') : []));

/** Whether the trunk took in, by a merge, a pick or a squash, something that was committed here since `base`. */
function holdsOwnWork(repo: Repo, base: string, trunk: string): boolean {
  const branch = branchOf(repo);
  const moves = askGit(
    repo.root,
    'log',
    '-g',
    '-500',
    '--format=%H %gs',
    branch ? `refs/heads/${branch}` : 'HEAD',
    '--',
  );
  // With no reflog nothing tells whose commits these are, and showing too much is the safe mistake.
  if (!moves) return true;
  const [sinceBase = ''] = moves.split(base);
  const own = sinceBase.match(/^\w+(?= (commit|cherry-pick|revert|am)\b)/gm);
  if (!own) return false;
  const written = new Set(versionsIn(repo, '--no-walk', ...own));
  return versionsIn(repo, `${base}..${trunk}`).some((version) => written.has(version));
}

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
  const moved = fork && fork !== base && fork !== ask('rev-parse', tip) && isAncestor(repo, base, fork);
  return moved && !holdsOwnWork(repo, base, fork) ? fork : base;
}
