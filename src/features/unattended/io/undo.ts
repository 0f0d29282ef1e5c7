import { rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { isStandIn, type Mark, type Repo } from '../../../core/run/code';
import type { Facts } from '../../../core/run/facts';
import { lastOf } from '../../../core/run/fold';
import { looksSecret } from '../../../lib/file-kinds';
import { compact } from '../../../lib/list';
import { Refusal } from '../../../lib/problem';
import { fewOf } from '../../../lib/text/excerpt';
import { shellWord } from '../../../lib/text/quote';
import { savePatch } from '../../../system/git/changes';
import { exportMark } from '../../../system/git/export';
import { askGit, fields, git, statOf, tryGit } from '../../../system/git/git';
import { asideFolder, moveAside, unusedPath } from '../../../system/git/set-aside';
import { nestedAt } from '../../../system/git/status';
import type { Workspace } from '../../../system/workspace/workspace';

/** An undo runs nothing of the project's. */
const config = ['core.hooksPath=/dev/null'];

const asInput = (paths: readonly string[]): string => paths.map((path) => `${path}\0`).join('');

/** The paths that someone else has committed since `base`: another author, or anyone while the agent made no commit. */
function othersPaths({ root }: Repo, base: Mark, facts: Facts): Set<string> {
  const run = facts.run();
  const since = (run && (lastOf(run, 'round') ?? run.start).at) ?? '';
  const inRound = <Entry extends { at: string }>(log: readonly Entry[]): Entry[] => log.filter(({ at }) => at >= since);
  const ran = inRound(facts.sessionLog('ran'));
  const edited = inRound(facts.sessionLog('edited')).map(({ path }) => path);
  const wrote = new Set([...edited, ...inRound(facts.sessionLog('changed')).flatMap(({ paths }) => paths)]);
  const madeNone = ran.length + edited.length > 0 && !ran.some(({ did }) => did === 'commit');
  const me = askGit(root, 'var', 'GIT_AUTHOR_IDENT').match(/<(.*)>/)?.[1];
  const commits = askGit(root, 'log', '--format=%H %ae', `${base.head}..HEAD`)
    .split('\n')
    .flatMap((line) => (line && (madeNone || (me && !line.endsWith(` ${me}`))) ? [`${line.split(' ')[0]}\n`] : []));
  const args = ['diff-tree', '--stdin', '-r', '-z', '--name-only', '--no-commit-id'];
  const paths = commits.length > 0 ? fields(git(root, args, { input: commits.join('') })) : [];
  return new Set(paths.filter((path) => !wrote.has(path)));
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
  const reset = ['reset', '-q', base.head, '--pathspec-from-file=-', '--pathspec-file-nul'];
  if (plain.length > 0) git(repo.root, reset, { input: asInput(plain), config, env: { GIT_LITERAL_PATHSPECS: '1' } });
  const quotable = own.filter((path) => !looksSecret(path) && !isNested(path) && !isStandIn(now.dirty[path] ?? ''));
  savePatch(repo, base, now, quotable, facts.notCode(), patch);
  const [loose, earlier] = [own.filter(wasLoose), `${aside}.earlier`];
  rmSync(earlier, { recursive: true, force: true });
  if (loose.length > 0) exportMark(repo, base, earlier, facts.notCode(), loose);
  // In this order a link goes before any path that would lead through it.
  for (const path of own.toSorted()) {
    if (statOf(repo.root, path)) moveAside(repo.root, path, aside);
    if (wasLoose(path) && statOf(earlier, path)) moveAside(earlier, path, repo.root);
  }
  rmSync(earlier, { recursive: true, force: true });
  const input = asInput(plain.filter((path) => committed.has(path)));
  if (input) git(repo.root, ['checkout-index', '-u', '-z', '--stdin'], { input, config, timeout: 600_000 });
  workspace.refresh();
}

/** Puts the files that a round changed back as they were at `base`. Returns the attempt's patch, and what to tell. */
export function undoSince(workspace: Workspace, base: Mark, folder: string, name: string) {
  const repo = workspace.workRepo();
  const others = othersPaths(repo, base, workspace.facts());
  const aside = asideFolder(repo, `${basename(folder)}-${name}`, folder);
  const undone = new Set<string>();
  let patch: string | undefined;
  for (;;) {
    const changed = workspace.facts().changedSince(base);
    const left = changed.filter((path) => !others.has(path) && !undone.has(path));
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
  const lines = compact([
    statOf(aside, '.') && `Took back ${fewOf([...undone])}. If any of that was the user's: ${back}.`,
    others.size > 0 && `Left as someone else committed it: ${fewOf([...others])}.`,
  ]);
  return { patch, lines };
}
