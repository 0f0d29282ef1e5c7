import { posix, resolve } from 'node:path';
import { byProgram, names, readArguments, valuesAfter } from './options';
import type { PlacedCommand } from './placed';
import type { SimpleCommand } from './syntax';
import { braceWords } from './variables';

export interface Write {
  readonly path: string;
  /** `edit` keeps what was there or builds on it. `move` takes it elsewhere. The other two lose it. */
  readonly how: 'edit' | 'move' | 'replace' | 'remove';
  /** For a copy or a move: the source. If `path` is a folder, the file goes into it under the source's name. */
  readonly source?: string;
}

const each = (how: Write['how'], paths: readonly string[]): Write[] => paths.map((path) => ({ path, how }));

type Writer = (args: readonly string[]) => Write[];

const operands =
  (how: Write['how'], valued = '', skip = 0): Writer =>
  (args) =>
    each(how, readArguments(args, valued).operands.slice(skip));

const output =
  (options: string): Writer =>
  (args) =>
    each('replace', readArguments(args, options).values(options));

/** The first operand is the script, unless an option gave it. */
const inPlace =
  (scripts: string, flag: RegExp): Writer =>
  (args) => {
    if (!args.some((arg) => flag.test(arg))) return [];
    // What follows `-i` in the same word is a backup's suffix, and BSD's sed takes an empty one as a word.
    const plain = args.filter(Boolean).map((arg) => (flag.test(arg) ? arg.replace(/^(-[^-i]*i).*/, '$1') : arg));
    const given = readArguments(plain, scripts);
    return each('edit', given.operands.slice(given.has(scripts) ? 0 : 1));
  };

const transfer =
  (program: string): Writer =>
  (args) => {
    const valued = { install: '-m -o -g', rsync: '-e --exclude --include --filter', scp: '-i -P -o -F' }[program];
    const folder = program === 'rsync' ? '' : '-t --target-directory';
    const { operands, has, values } = readArguments(args, `${folder} ${valued ?? '-S'}`);
    if (program === 'rsync' && has('-n --dry-run')) return [];
    const [into] = folder ? values(folder) : [];
    const [sources, path] = into ? [operands, into] : [operands.slice(0, -1), operands.at(-1) ?? ''];
    const keeps =
      has('-n --no-clobber -b --backup --ignore-existing') ||
      values('--update').includes('none') ||
      (program === 'ln' && !has('-f --force'));
    return [
      ...sources.map((source): Write => ({ path, source, how: keeps ? 'edit' : 'replace' })),
      ...each('move', program === 'mv' || has('--remove-source-files') ? sources : []),
    ].filter((write) => !/^[^/]{2,}:/.test(write.path));
  };

const tar: Writer = ([first = '', ...rest]) => {
  const given = readArguments([first.replace(/^(?!-)/, '-'), ...rest], '-f --file -C --directory --exclude -T -X');
  const members = given.operands.map((path) => posix.join(given.values('-C --directory')[0] ?? '', path));
  return [
    ...each('replace', given.has('-c --create') ? given.values('-f --file') : []),
    ...each('edit', given.has('-x --extract') ? [given.values('-C --directory')[0] ?? '.'] : []),
    ...each('remove', [...given.options].some((name) => name.startsWith('--remove')) ? members : []),
  ];
};

const WRITERS = byProgram<Writer>({
  'rm unlink rmdir rimraf del-cli srm trash': operands('remove'),
  shred: operands('remove', '-n -s'),
  'touch mkdir': operands('edit', '-m -d -t -r'),
  'chmod chown chgrp': operands('edit', '', 1),
  truncate: operands('replace', '-s --size -r'),
  sponge: operands('edit'),
  tee: (args) => operands(readArguments(args).has('-a --append') ? 'edit' : 'replace')(args),
  dd: (args) => each('replace', valuesAfter(args, 'of')),
  'sed gsed': inPlace('-e -f --expression --file', /^-[Ernsuz]*i|^--in-place/),
  'perl ruby': inPlace('-e -E', /^-[\dpnlaws]*i/),
  yq: inPlace('--expression', /^-[a-zA-Z]?i$|^--in-?place/),
  'awk gawk': (args) => (args.includes('inplace') ? operands('edit', '-i -v -F', 1)(args) : []),
  curl: output('-o --output'),
  sort: (args) => each('edit', valuesAfter(args, '-o --output')),
  openssl: (args) => each('replace', valuesAfter(args, '-out -keyout')),
  wget: output('-O --output-document'),
  'tar gtar bsdtar': tar,
  zip: (args) => (readArguments(args).has('-m --move') ? operands('remove', '-x', 1)(args) : []),
  ...Object.fromEntries(['cp', 'mv', 'ln', 'install', 'rsync', 'scp'].map((name) => [name, transfer(name)])),
});

/** The files that a command names as its targets, as the line spells them. */
export function namedWrites({ words, writes, overwrites }: SimpleCommand): Write[] {
  const [program = '', ...args] =
    words[0] === 'git' && words[1] === 'mv'
      ? ['mv', ...(words.some((word) => /^(-f|--f)/.test(word)) ? [] : ['-n']), ...words.slice(2)]
      : words;
  return [
    ...writes.map((path): Write => ({ path, how: overwrites.includes(path) ? 'replace' : 'edit' })),
    ...(WRITERS.get(program)?.(args.flatMap(braceWords)) ?? []),
  ].filter(({ path }) => !/^(-?|\/dev\/(null|std\w+|tty|fd\/\d+))$/.test(path));
}

const READERS =
  names(`cd pushd popd pwd ls tree cat head tail less wc grep egrep rg ag fd find jq uniq cut tr diff cmp stat
  file du df which type echo printf true false : test [ sleep date ps uname whoami basename dirname realpath nl export gh pawl`);
const GIT_READS =
  /^(status|diff|log|show|blame|grep|ls-(files|tree|remote)|cat-file|rev-(parse|list)|merge-base|describe|shortlog|diff-(tree|files|index)|range-diff|patch-id|name-rev|for-each-ref|show-ref|check-(ignore|attr)|archive|help|version|)( |$)|^(branch|tag|remote|reflog)( -[arvl]+)*( (--(list|all|show-current|contains|merged)|show)\b.*)?$|^(stash|worktree) (list|show)\b|^config (--get|--list|-l)/s;
/** These bring code that someone else wrote, or that was already there. */
const GIT_MOVES = names('pull switch checkout merge rebase reset restore stash cherry-pick revert am bisect submodule');

export interface Effects {
  /** The files that it names as its targets, by absolute path. One that a variable hides is left out. */
  readonly files: readonly Write[];
  /** Whether it writes files besides those: a formatter does, and an unknown program may. */
  readonly others: 'no' | 'maybe' | 'yes';
  /** What it does to a repository. `moves` changes the code with no editing, and `records` changes no file. */
  readonly git?: 'reads' | 'commits' | 'moves' | 'edits' | 'records' | undefined;
}

function gitEffect({ git, words }: PlacedCommand): Effects['git'] {
  const start = words.slice(0, 3).join(' ');
  if (!git) return /^(gh (pr (checkout|merge)|repo sync)|pawl (finish|worktree))\b/.test(start) ? 'moves' : undefined;
  const [verb = ''] = git;
  if (GIT_READS.test(git.join(' '))) return 'reads';
  if (verb === 'commit') return 'commits';
  return GIT_MOVES.has(verb) ? 'moves' : /^(apply|mv|rm|clean)$/.test(verb) ? 'edits' : 'records';
}

/** What one command may do to files, judged from its words alone. */
export function effectsOf(command: PlacedCommand): Effects {
  const [program = '', ...args] = command.words;
  const named = namedWrites(command);
  const files = named.flatMap((write) => {
    const inFolder = write.source && /(^|\/)\.{0,2}$/.test(write.path) ? posix.basename(write.source) : '';
    const path = resolve(command.folder, write.path, inFolder);
    return /^~|[$`]|\{\}/.test(write.path) || /[$~]/.test(path.replace(/~\d/g, '')) ? [] : [{ ...write, path }];
  });
  const git = gitEffect(command);
  const rewrites =
    git === 'edits' ||
    program === 'patch' ||
    (program === 'find' && args.includes('-delete')) ||
    (!READERS.has(program) && !git && args.some((arg) => /^--(fix|write)$/.test(arg)));
  const known = program === '' || git !== undefined || READERS.has(program) || WRITERS.has(program);
  const runsCode = /^(perl|ruby)$/.test(program) || (program === 'pawl' && args[0] === 'verify');
  return { files, git, others: rewrites ? 'yes' : !known || runsCode || files.length < named.length ? 'maybe' : 'no' };
}
