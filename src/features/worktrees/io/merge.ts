import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Repo } from '../../../core/run/code';
import { Refusal } from '../../../lib/problem';
import { asData } from '../../../lib/text/excerpt';
import { isAncestor } from '../../../system/git/changes';
import { askGit, fields, git, tryGit } from '../../../system/git/git';
import { listWorktrees, originOf } from '../../../system/git/worktrees';
import { heedSignals } from '../../../system/process/signals';
import { changeCheckout, SLOW_GIT } from './create';
import { makeWayFor } from './documents';
import { withCheckout } from './scratch';

export interface Merging {
  /** The checkout that has the work. */
  readonly repo: Repo;
  /** The commit to merge. Whatever is committed after it is left out. */
  readonly tip: string;
  readonly base: string;
  readonly subject: string;
  /** Catch up with the base's upstream first. */
  readonly fetch?: boolean;
  /** Throws if the result, checked out in `checkout`, must not land. `start` is the base's commit. */
  readonly test?: (checkout: Repo, start: string) => Promise<void>;
}

export type Merged = { readonly conflicts: string[] } | { readonly conflicts?: undefined; readonly said: string };

export const tipOf = (repo: Repo, branch: string): string => askGit(repo.main, 'rev-parse', `refs/heads/${branch}`);

/** The base's upstream, where that is ahead. */
function upstreamOf(repo: Repo, base: string): string | undefined {
  const remote = askGit(repo.root, 'config', `branch.${base}.remote`);
  if (!remote) return undefined;
  tryGit(repo.root, ['fetch', '-q', remote], { timeout: 60_000, env: { GIT_TERMINAL_PROMPT: '0' } });
  const upstream = askGit(repo.root, 'rev-parse', `${base}@{upstream}`);
  return upstream && isAncestor(repo, `refs/heads/${base}`, upstream) ? upstream : undefined;
}

/** Makes the merge in `checkout`, under the hooks and settings that it would meet in `home`. */
function build({ tip, base, subject, repo }: Merging, checkout: Repo, home: string, start: string): Merged {
  const options = askGit(home, 'config', `branch.${base}.mergeOptions`);
  const config = [
    `core.hooksPath=${resolve(home, askGit(home, 'rev-parse', '--git-path', 'hooks'))}`,
    `branch.HEAD.mergeOptions=${options}`,
    'rebase.updateRefs=false',
  ];
  const linear = askGit(home, 'config', 'merge.ff') === 'only' || options.includes('--ff-only');
  const rebases = linear && !isAncestor(repo, start, tip) && !isAncestor(repo, tip, start);
  const args = rebases ? ['rebase', '-q', start, tip] : ['merge', '-q', '--no-squash', '--commit', '-m', subject, tip];
  const { ok, error, out } = tryGit(checkout.root, args, { ...SLOW_GIT, config, env: { GIT_MERGE_AUTOEDIT: 'no' } });
  if (ok)
    return { said: rebases ? `The commits were rebased, since only fast-forwards are allowed.\n${error}` : error };
  const conflicts = fields(git(checkout.root, ['diff', '--name-only', '-z', '--diff-filter=U']));
  if (conflicts.length > 0) return { conflicts };
  throw new Refusal(
    `git or a hook refused the merge. Nothing changed. Mend this, then try again:\n${asData(error || out, 1500)}`,
  );
}

const holderOf = (repo: Repo, base: string): string | undefined =>
  listWorktrees(repo).find(({ branch, root, bare }) => branch === base && !bare && existsSync(root))?.root;

const inTheWay = (base: string, holder: string, what: string): Refusal =>
  new Refusal(
    `${base} in ${holder} could not take the merge. Nothing changed. What is in the way is the user's, so ask them to commit, stash or move it, then try again:\n${asData(what, 1500)}`,
  );

/** Git would say so too, but only after the install and the whole suite. */
function refuseOverEdits({ repo, base }: Merging, result: string): void {
  const holder = holderOf(repo, base);
  if (holder === undefined) return;
  const differing = (...args: string[]) => fields(git(holder, ['diff', '--name-only', '-z', ...args, '--']));
  const arriving = new Set(differing('HEAD', result));
  const { carried = {} } = originOf(repo) ?? {};
  const edited = differing('--diff-filter=M', '--ignore-submodules', 'HEAD').filter(
    (path) => arriving.has(path) && !Object.hasOwn(carried, path),
  );
  if (edited.length > 0) throw inTheWay(base, holder, edited.join('\n'));
}

/** Moves the base forward to `result`. Returns what its hooks said. */
function land({ repo, base }: Merging, result: string): string {
  const holder = holderOf(repo, base);
  if (holder === undefined) {
    // Fetching from the repository itself moves a branch only forward, and never one that is being rebased.
    git(repo.root, ['fetch', '-q', '--no-recurse-submodules', '.', `${result}:refs/heads/${base}`]);
    return '';
  }
  const way = makeWayFor(repo, holder, result);
  const safely = ['--ff-only', '--no-overwrite-ignore', '--no-autostash', '--no-verify-signatures'];
  const { ok, said } = changeCheckout(holder, ['-c', `branch.${base}.mergeOptions=`, 'merge', '-q', ...safely, result]);
  if (ok) return `${said}\n${way.said ?? ''}`;
  way.restore?.();
  throw inTheWay(base, holder, said);
}

/** Builds and tests a merge away from every checkout, and then moves the base to exactly that commit. */
export async function mergeInto(merging: Merging): Promise<Merged> {
  const { repo, base, test } = merging;
  const before = tipOf(repo, base);
  const start = (merging.fetch && upstreamOf(repo, base)) || before;
  return withCheckout(repo, start, async (checkout) => {
    const built = build(merging, checkout, holderOf(repo, base) ?? repo.root, start);
    if (built.conflicts) return built;
    const result = git(checkout.root, ['rev-parse', 'HEAD']).trim();
    if (test) refuseOverEdits(merging, result);
    await test?.(checkout, start);
    await heedSignals();
    if (tipOf(repo, base) !== before)
      throw new Refusal(`${base} moved while the merge was being tested. Nothing was merged. Run the command again.`);
    return { said: `${built.said}\n${land(merging, result)}`.trim() };
  });
}
