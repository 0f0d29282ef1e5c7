import { basename, dirname } from 'node:path';
import { isStandIn, type Mark, type Repo } from '../../../core/run/code';
import { Refusal } from '../../../lib/problem/errors';
import { looksSecret } from '../../../lib/secrets/looks-secret';
import { fewOf } from '../../../lib/text/excerpt';
import { shellWord } from '../../../lib/text/quote';
import { savePatch } from '../../../system/git/changes';
import { exportMark } from '../../../system/git/export';
import { askGit, fields, git, statOf, tryGit } from '../../../system/git/git';
import { asideFolder, moveAside, unusedPath } from '../../../system/git/set-aside';
import { nestedAt } from '../../../system/git/status';
import type { Workspace } from '../../../system/workspace/workspace';

const asInput = (paths: readonly string[]): string => paths.map((path) => `${path}\0`).join('');

function onPaths(repo: Repo, args: readonly string[], paths: readonly string[]): void {
  const all = ['--literal-pathspecs', ...args, '--pathspec-from-file=-', '--pathspec-file-nul'];
  if (paths.length > 0) git(repo.root, all, { input: asInput(paths), timeout: 600_000 });
}

/** The paths that another author has committed since `base`. */
function othersPaths({ root }: Repo, base: Mark): Set<string> {
  const me = askGit(root, 'var', 'GIT_AUTHOR_IDENT').match(/<(.*)>/)?.[1];
  const commits = askGit(root, 'log', '--format=%H %ae', `${base.head}..HEAD`)
    .split('\n')
    .flatMap((line) => (me && line && !line.endsWith(` ${me}`) ? [`${line.split(' ')[0]}\n`] : []));
  const args = ['diff-tree', '--stdin', '-r', '-z', '--name-only', '--no-commit-id'];
  return new Set(commits.length > 0 ? fields(git(root, args, { input: commits.join('') })) : []);
}

/** Deletes and overwrites nothing: each file is moved to `aside`, and then its earlier version is written. */
function putBack(workspace: Workspace, base: Mark, paths: readonly string[], aside: string, patch: string): void {
  const [repo, facts] = [workspace.workRepo(), workspace.facts()];
  const now = facts.snapshot();
  const isNested = (path: string): boolean =>
    path !== '.' && (nestedAt(repo, path) !== undefined || isNested(dirname(path)));
  const wasLoose = (path: string): boolean => Object.hasOwn(base.dirty, path) || isNested(path);
  const committed = new Set(fields(git(repo.root, ['ls-tree', '-r', '-z', '--name-only', base.head])));
  const unknown = paths.filter(
    (path) => isStandIn(base.dirty[path] ?? '') || (nestedAt(repo, path) && (committed.has(path) || base.dirty[path])),
  );
  if (unknown.length > 0)
    throw new Refusal(
      `Pawl has no copy of ${fewOf(unknown)} from before this round: too large, unreadable or a repository of its own. Take that back by hand, then \`pawl round undo\` again.`,
    );
  const plain = paths.filter((path) => !wasLoose(path));
  const added = plain.filter((path) => !committed.has(path));
  // What the rules ignore was out of sight before the round, so it may be much older, even if the round staged it.
  const ignoring = ['check-ignore', '--no-index', '-z', '--stdin'];
  const ignored = new Set(added.length > 0 ? fields(tryGit(repo.root, ignoring, { input: asInput(added) }).out) : []);
  const own = paths.filter((path) => !ignored.has(path));
  // The index comes first, so that a lock on it stops the undo before any file has moved.
  onPaths(repo, ['reset', '-q', base.head], plain);
  const quotable = own.filter((path) => !looksSecret(path) && !isNested(path) && !isStandIn(now.dirty[path] ?? ''));
  savePatch(repo, base, now, quotable, facts.notCode(), patch);
  // In this order a link goes before any path that would lead through it.
  for (const path of own.toSorted()) if (statOf(repo.root, path)) moveAside(repo.root, path, aside);
  const tracked = plain.filter((path) => committed.has(path));
  onPaths(repo, ['restore', `--source=${base.head}`, '--worktree'], tracked);
  if (own.some(wasLoose)) exportMark(repo, base, repo.root, facts.notCode(), own.filter(wasLoose));
  workspace.refresh();
}

/** Puts the files that a round changed back as they were at `base`. Returns the attempt's patch, and what to tell. */
export function undoSince(workspace: Workspace, base: Mark, folder: string, name: string) {
  const repo = workspace.workRepo();
  const others = othersPaths(repo, base);
  const changed = (): string[] =>
    workspace
      .facts()
      .changedSince(base)
      .filter((path) => !others.has(path));
  const aside = asideFolder(repo, `${basename(folder)}-${name}`, folder);
  const undone = new Set<string>();
  let patch: string | undefined;
  for (;;) {
    const left = changed().filter((path) => !undone.has(path));
    if (left.length === 0) break;
    // Changed ignore rules make the user's files look new, so they go back before anything else is judged.
    const rules = left.filter((path) => basename(path) === '.gitignore');
    const paths = rules.length > 0 ? rules : left;
    patch = unusedPath(folder, name, '.patch');
    putBack(workspace, base, paths, aside, patch);
    for (const path of paths) undone.add(path);
    if (rules.length === 0) break;
  }
  const back = `\`cp -Rp ${shellWord(`${aside}/.`)} ${shellWord(repo.root)}\``;
  return {
    patch,
    lines: [
      ...(statOf(aside, '.') ? [`Took back ${fewOf([...undone])}. If any of that was the user's: ${back}.`] : []),
      ...(others.size > 0 ? [`Left as someone else committed it: ${fewOf([...others])}.`] : []),
    ],
  };
}
