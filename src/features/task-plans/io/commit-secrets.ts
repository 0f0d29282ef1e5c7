import { join } from 'node:path';
import type { PlacedCommand } from '../../../core/events/shell-calls';
import type { Facts } from '../../../core/run/facts';
import { unique } from '../../../lib/list';
import { readArguments } from '../../../lib/shell/options';
import { fewOf } from '../../../lib/text/excerpt';
import { secretLines } from '../../../lib/text/redact';
import { fields, tryGit } from '../../../system/git/git';
import { PLANNING_FILES } from '../task-plan';

const VALUED =
  '-m -F -C -c -t --message --file --author --date --template --trailer --fixup --squash --cleanup --reuse-message --reedit-message';

/** The paths, from the top of the checkout, whose working copy this `git add` or `git commit` takes. */
function takenFromDisk({ folder, git: [name, ...words] = [] }: PlacedCommand): string[] {
  const { has, operands: paths } = readArguments(words, VALUED);
  const adds = name !== 'commit';
  const everything = adds ? has('-A --all -u --update') : has('-a --all');
  if (paths.length === 0 && !everything) return [];
  const untracked =
    adds && !has('-u --update') ? ['--others', ...(has('-f --force') ? [] : ['--exclude-standard'])] : [];
  // What a variable names is not known here, so it may be anything.
  const named = paths.length > 0 && !paths.some((path) => /[$`]/.test(path)) ? paths : [':/'];
  return fields(tryGit(folder, ['ls-files', '-z', '--full-name', '--modified', ...untracked, '--', ...named]).out);
}

/** Why a shell line's commit must not happen, if a planning file that it would take holds a secret. */
export function secretInCommit(commands: readonly PlacedCommand[], facts: Facts): string | undefined {
  const last = commands.findLastIndex(({ git }) => git?.[0] === 'commit' && !git.includes('--dry-run'));
  const root = facts.repoAt(commands[last]?.folder ?? facts.cwd)?.root;
  if (last < 0 || !root) return undefined;
  const isPlanning = (path: string): boolean =>
    PLANNING_FILES.some((name) => `/${path.toLowerCase()}`.endsWith(`/${name}`)) ||
    (path === facts.run()?.start.source.name && facts.run()?.start.source.kind === 'task-plan');
  const takesFiles = ({ git, folder }: PlacedCommand): boolean =>
    /^(add|stage|commit)$/.test(git?.[0] ?? '') && facts.repoAt(folder)?.root === root;
  const taking = commands.slice(0, last + 1).filter(takesFiles);
  const fromDisk = new Set(taking.flatMap(takenFromDisk).filter(isPlanning));
  const staged = fields(tryGit(root, ['diff', '--cached', '--name-only', '--diff-filter=d', '-z']).out);
  const inIndex = (path: string): string => tryGit(root, ['cat-file', 'blob', `:0:${path}`]).out;
  const places = unique([...fromDisk, ...staged.filter(isPlanning)]).flatMap((path) => {
    const text = fromDisk.has(path) ? facts.read(join(root, path)) : inIndex(path);
    return secretLines(text ?? '').map((line) => `${path}:${line}`);
  });
  if (places.length === 0) return undefined;
  return `This commit would take a secret, at ${fewOf(places, 5)}. Replace the value with [redacted] and \`git add\` the file again, or leave the file out (\`git restore --staged FILE\`). Tell the user, who may want to change that secret.`;
}
