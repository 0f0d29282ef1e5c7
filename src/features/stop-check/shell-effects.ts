import { resolve } from 'node:path';
import { looksLikeTests } from '../../core/checks/required';
import { type PlacedCommand, placedCommands } from '../../core/events/shell-calls';
import type { Facts } from '../../core/run/facts';

const names = (list: string): Set<string> => new Set(list.split(' '));

const READERS = names(
  'cd pushd popd pwd ls tree cat head tail less wc grep egrep rg ag fd jq sort uniq cut tr diff cmp stat file du df which type echo printf true false test [ sleep date ps uname whoami basename dirname realpath nl export gh pawl',
);
/** These bring code that someone else wrote, or that was already there. */
const GIT_MOVES = names('pull switch checkout merge rebase reset restore stash cherry-pick revert am bisect submodule');
const GIT_WRITES = names('apply mv rm');

export interface ShellEffects {
  /** The files that it names as its targets, by absolute path. */
  readonly targets: readonly string[];
  /** It may write files, named or not. */
  readonly writes: boolean;
  readonly commits: boolean;
  readonly moves: boolean;
}

const editsInPlace = ([program = '', ...args]: readonly string[]): boolean =>
  /^(g?sed|perl)$/.test(program) && args.some((arg) => /^-[a-zA-Z]{0,3}i|^--in-place/.test(arg));

function targetsOf({ words, writes, folder }: PlacedCommand, facts: Facts): string[] {
  const paths = words.slice(1).filter((word) => word && !word.startsWith('-'));
  // Among sed's words, only the files exist.
  const inPlace = editsInPlace(words) ? paths.filter((path) => facts.exists(resolve(folder, path))) : [];
  return [...writes, ...inPlace, ...(words[0] === 'tee' ? paths : [])]
    .filter((path) => !/[$~*`]|^\/dev\//.test(path))
    .map((path) => resolve(folder, path));
}

function mayWrite({ words, writes, git }: PlacedCommand): boolean {
  const [program = '', ...args] = words;
  if (writes.some((path) => !path.startsWith('/dev/'))) return true;
  if (git) return GIT_WRITES.has(git[0] ?? '');
  if (program === 'sed') return editsInPlace(words);
  if (program === 'find') return args.some((arg) => /^-(exec|ok|delete)/.test(arg));
  if (program === 'pawl') return args[0] === 'verify';
  return program !== '' && !READERS.has(program) && !looksLikeTests(words.join(' '));
}

function moves({ words, git }: PlacedCommand): boolean {
  return git
    ? GIT_MOVES.has(git[0] ?? '')
    : /^(gh (pr (checkout|merge)|repo sync)|pawl (finish|worktree))\b/.test(words.slice(0, 3).join(' '));
}

/** What a shell line may do to the checkout, judged from its words alone. */
export function shellEffects(line: string, facts: Facts): ShellEffects {
  const commands = placedCommands(line, facts);
  return {
    targets: commands.flatMap((command) => targetsOf(command, facts)),
    writes: commands.some(mayWrite),
    commits: commands.some(({ git }) => git?.[0] === 'commit'),
    moves: commands.some(moves),
  };
}
