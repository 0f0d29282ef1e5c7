import { compact } from '../../../lib/list';
import { type Arguments, readArguments } from '../../../lib/shell/options';
import { SUPPLIED } from '../../../lib/shell/wrappers';
import { type Call, type Finding, type Judge, type Rule, table } from '../call';
import { lossAt } from '../paths';

type Verb = (given: Arguments, call: Call) => ReturnType<Judge>;

const ask = ({ disk, folder, remote }: Call, ...args: string[]): string | undefined =>
  remote ? undefined : disk.git(folder, args);

const discard = (does: string, target?: string): Finding => ({ action: 'discard', does, target });

/** Silent only if git says that there is nothing to lose. */
function overwrites(call: Call, paths: readonly string[] = []): Finding | false {
  const named = paths.length > 0 && paths.every((path) => call.disk.exists(call.disk.locate(call.folder, path)));
  const clean = ask(call, 'status', '--porcelain', '-uno', '--', ...(named ? paths : [])) === '';
  return !clean && discard('throws away uncommitted changes');
}

const DEPLOYING_REMOTE = /^(heroku|dokku|prod|production|live|deploy)([-_].*)?$/;

const push: Verb = ({ has, operands: [remote = 'origin', ...refspecs] }, call) => {
  if (has('-n --dry-run')) return [];
  const current = (): string => ask(call, 'branch', '--show-current')?.trim() || 'HEAD';
  const on = (action: Finding['action'], does: string, ref: string): Finding => {
    const target = ref === 'HEAD' ? current() : ref.replace(/^refs\/heads\//, '');
    const aliases = [`${remote}/${target}`, `${remote} ${target}`];
    return { action, does: `${does} ${target} on ${remote}`, target, aliases };
  };
  const forced = has('-f --force --force-with-lease');
  if (has('--mirror --prune') || (forced && has('--all --branches --tags')))
    return [{ action: 'force-push', does: `overwrites or deletes many refs on ${remote}` }];
  const found = (refspecs.length > 0 ? refspecs : ['HEAD']).flatMap((refspec) => {
    const ref = refspec.replace(/^\+/, '').split(':').at(-1) ?? '';
    if (has('-d --delete') || /^\+?:./.test(refspec)) return [on('delete', 'deletes', ref)];
    return forced || refspec.startsWith('+') ? [on('force-push', 'overwrites the history of', ref)] : [];
  });
  if (DEPLOYING_REMOTE.test(remote)) found.push({ action: 'deploy', does: `deploys to ${remote}`, target: remote });
  return found;
};

const checkout: Verb = ({ has, operands }, call) => {
  if (has('-f --force')) return overwrites(call);
  // Choosing a side of a conflict loses nothing that is not in a commit.
  if (has('-b -B --orphan --ours --theirs -p --patch') || operands.length === 0) return [];
  const words = call.git ?? [];
  const paths = words.includes('--') ? words.slice(words.indexOf('--') + 1) : operands.slice(1);
  const [first = ''] = operands;
  const isPath = (word: string): boolean =>
    /^\.|^:|[*]|\/$|\.[a-z]{2,5}$/.test(word) ||
    word === SUPPLIED ||
    call.disk.exists(call.disk.locate(call.folder, word));
  if (paths.length > 0) return overwrites(call, paths.length < operands.length && first !== 'HEAD' ? paths : []);
  if (first === SUPPLIED || !isPath(first)) return [];
  return ask(call, 'rev-parse', '--verify', '-q', `${first}^{commit}`) ? [] : overwrites(call);
};

/** Deleting a branch loses nothing while another ref holds its commits. */
const branch: Verb = ({ has, operands }, call) =>
  (has('-D') || (has('-d --delete') && has('-f --force'))) &&
  operands.flatMap((name) => {
    const holders = ask(call, 'for-each-ref', '--format=%(refname:short)', `--contains=refs/heads/${name}`);
    const held = holders?.split('\n').some((holder) => holder && !operands.includes(holder));
    return held ? [] : discard(`deletes the branch ${name}, whose commits may be nowhere else`, name);
  });

const clean: Verb = ({ has, values, operands }, call) => {
  if (has('-n --dry-run -i --interactive')) return [];
  if (operands.length > 0 && operands.every((path) => !lossAt(call, path, true))) return [];
  // A second `-f` takes nested repositories too.
  const forces = (call.git ?? []).join(' ').match(/(?<= -[dxXqf]{0,9})f| --f/g)?.length ?? 0;
  const options = [...['-x', '-X'].filter((option) => has(option)), ...(forces > 1 ? ['-ff'] : [])];
  const kept = values('-e --exclude').map((pattern) => `--exclude=${pattern}`);
  const named = operands.some((path) => /[$`{]/.test(path)) ? [] : operands;
  const listed = ask(call, 'clean', '-nd', ...options, ...kept, '--', ...named);
  const spare = listed?.split('\n').every((line) => {
    const path = /^Would remove ([^"].*?)\/?$/.exec(line)?.[1];
    return path ? !lossAt(call, path, true) : line === '' || line.startsWith('Would skip');
  });
  return spare ? [] : discard('deletes untracked files');
};

/** The working tree's own diff, applied in reverse, is `git checkout .` by another name. */
function unapplying({ has, operands }: Arguments, call: Call): Finding | false {
  const patch = call.from?.words.join(' ') ?? operands[0]?.match(/^<\((.*)\)$/)?.[1] ?? '';
  return (
    has('-R --reverse') && !has('--check --cached') && /^git diff( HEAD)?( -- .*)?$/.test(patch) && overwrites(call)
  );
}

const VERBS: Readonly<Record<string, Verb>> = {
  push,
  checkout,
  branch,
  clean,
  apply: unapplying,
  reset: ({ has, operands: [to = 'HEAD'] }, call) =>
    has('--hard') &&
    (/^(HEAD|@)$/.test(to) ? overwrites(call) : discard(`throws away changes and commits since ${to}`)),
  restore({ has, values, operands }, call) {
    if ((has('-S --staged') && !has('-W --worktree')) || has('--ours --theirs -p --patch')) return [];
    return overwrites(call, values('-s --source').some((source) => source !== 'HEAD') ? operands : []);
  },
  switch: ({ has }, call) => has('-f --force --discard-changes') && overwrites(call),
  rm: ({ has, operands }, call) => has('-f --force') && !has('--cached -n') && overwrites(call, operands),
  'checkout-index': ({ has }, call) => has('-f --force') && !has('--prefix') && overwrites(call),
  'read-tree': ({ has }, call) => has('--reset') && has('-u') && overwrites(call),
  stash: ({ operands: [verb] }) => (verb === 'drop' || verb === 'clear') && discard('deletes stashed work'),
  worktree: ({ has, operands: [verb, path] }) =>
    verb === 'remove' && has('-f --force') && discard('deletes a worktree with its uncommitted work', path),
  submodule: ({ has, operands: [verb] }) =>
    verb === 'deinit' && has('-f --force') && discard("throws away a submodule's uncommitted work"),
  reflog: ({ has, operands: [verb = ''] }) =>
    /^(expire|delete|drop)$/.test(verb) && !has('-n') && discard('erases the record that lost commits are found by'),
  gc: ({ values }) => values('--prune').some((age) => /^(now|all)$/.test(age)) && discard('erases lost commits'),
  prune: ({ has }) => !has('-n') && discard('erases lost commits'),
  'update-ref': ({ has }) => has('-d') && discard('deletes a ref and its log'),
  'filter-branch': () => discard('rewrites the whole history'),
  'filter-repo': ({ has }) => !has('--analyze') && discard('rewrites the whole history'),
  lfs: ({ operands }) => /^migrate (import|export)/.test(operands.join(' ')) && discard('rewrites the whole history'),
  'send-email': () => ({ action: 'message', does: 'sends mail' }),
};

const VALUED: Readonly<Record<string, string>> = {
  push: '-o --push-option --repo --receive-pack',
  commit: '-m --message -F --file -C -c -t --author --date --fixup --squash --trailer -u -S',
  merge: '-m -F -s -X',
  restore: '-s --source',
  clean: '-e --exclude',
  stash: '-m --message',
  checkout: '-b -B',
  switch: '-c -C',
};

const HOOKS_OFF =
  /^(HUSKY=["']?0|HUSKY_SKIP_HOOKS=|SKIP=["']?\w|LEFTHOOK=["']?(0|false)|LEFTHOOK_EXCLUDE=|OVERCOMMIT_DISABLE=|SKIP_SIMPLE_GIT_HOOKS=|GIT_CONFIG_\w+=.*hooksPath)/i;

function skipsHooks(verb: string, { has, operands }: Arguments, call: Call): boolean {
  if (verb === 'config') return /^core\.hookspath (\/dev\/null|nul|)$/i.test(operands.slice(-2).join(' '));
  if (!/^(commit|push|merge|rebase|am|cherry-pick|revert|pull)$/.test(verb)) return false;
  const own = call.args.slice(0, call.args.length - (call.git?.length ?? 0));
  return (
    has('--no-verify') ||
    (verb === 'commit' && has('-n')) ||
    own.some((word) => /^core\.hookspath=/i.test(word)) ||
    call.env.some((pair) => HOOKS_OFF.test(pair))
  );
}

const git: Judge = (call) => {
  const [verb = '', ...args] = call.git ?? [];
  const given = readArguments(args, Object.hasOwn(VALUED, verb) ? VALUED[verb] : '', { shortened: true });
  const skipping: Finding = { action: 'skip-hooks', does: "bypasses the repository's hooks", target: verb };
  const found = Object.hasOwn(VERBS, verb) && VERBS[verb]?.(given, call);
  return compact([found, skipsHooks(verb, given, call) && skipping].flat());
};

const otherHistory = table('discard', 'throws away changes or history', [
  ['hg', 'purge|strip|rollback|revert'],
  ['hg', 'up|update', { with: '-C|--clean' }],
  ['svn', 'revert'],
  ['bfg git-filter-repo', ''],
]);

const hookRemoval = table('skip-hooks', 'switches a safety check off', [
  ['pre-commit lefthook husky', 'uninstall'],
  ['pawl', 'config set guard (?!true)\\w+'],
]);

export const gitRules: readonly Rule[] = [
  ['git', git],
  ['patch', (call) => unapplying(readArguments(call.args), call)],
  hookRemoval,
  otherHistory,
];
