import { join } from 'node:path';
import { isCode } from '../../core/checks/code-paths';
import { looksLikeTests } from '../../core/checks/required';
import type { HookEvent } from '../../core/events/event';
import { reaction } from '../../core/events/reaction';
import { placedCommands } from '../../core/events/shell-calls';
import { thisTurn } from '../../core/events/turn';
import type { SessionRecord } from '../../core/ledger/schema';
import type { Repo } from '../../core/run/code';
import type { Facts } from '../../core/run/facts';
import { compact, unique } from '../../lib/list';
import { effectsOf } from '../../lib/shell/effects';
import { changedByCommands, marking, placeOfFile, ranSinceMark } from './own-changes';

export interface ShellEffects {
  /** The files that it names as its targets, by absolute path. */
  readonly targets: readonly string[];
  /** It may write files, named or not. */
  readonly writes: boolean;
  readonly commits: boolean;
  /** It brings code that someone else wrote, or that was already there. */
  readonly moves: boolean;
}

/** What a shell line may do to the checkout, judged from its words alone. */
export function shellEffects(line: string, facts: Facts): ShellEffects {
  const all = placedCommands(line, facts).map((command) => ({ ...effectsOf(command), words: command.words }));
  return {
    targets: all.flatMap(({ files }) => files.flatMap(({ path }) => (/[$~*`]/.test(path) ? [] : [path]))),
    writes: all.some(
      ({ files, others, git, words }) =>
        git !== 'moves' && (files.length > 0 || (others !== 'no' && !looksLikeTests(words.join(' ')))),
    ),
    commits: all.some(({ git }) => git === 'commits'),
    moves: all.some(({ git }) => git === 'moves'),
  };
}

/** What was there before a prompt, the user's own edits included, is not that turn's doing. */
export const markAtPrompt = reaction('later', ['prompt'], ({ human }, facts) => {
  const repo = human && facts.session ? facts.workRepo() : undefined;
  return repo && { session: [marking(facts, repo)] };
});

const isMarked = (repo: Repo, facts: Facts): boolean =>
  thisTurn(facts, 'marked').some(({ root }) => root === repo.root);

/** A subagent's worktree of its own is not the session's checkout. */
const isOurs = (repo: Repo, { agent }: HookEvent, facts: Facts): boolean =>
  repo.commonDir === facts.repo?.commonDir && (!agent || isMarked(repo, facts));

const firstMark = (repo: Repo, facts: Facts): SessionRecord[] => (isMarked(repo, facts) ? [] : [marking(facts, repo)]);

function editRecords(file: string, event: HookEvent, facts: Facts): SessionRecord[] {
  const place = placeOfFile(facts, file);
  if (!place || !isCode(place.path) || !isOurs(place.repo, event, facts)) return [];
  const { path, repo } = place;
  if (thisTurn(facts, 'edited').some((each) => each.root === repo.root && each.path === path)) return [];
  const lines = facts.probe.linesBeforeEdit(join(repo.root, path));
  return [...firstMark(repo, facts), { type: 'edited', root: repo.root, path, lines }];
}

export const trackEdit = reaction('record', ['before-edit', 'after-edit'], (event, facts) => ({
  session: editRecords(event.path, event, facts),
}));

function repoOfLine(event: HookEvent<'before-shell' | 'after-shell'>, facts: Facts): Repo | undefined {
  const repo = facts.repoAt(placedCommands(event.command, facts).at(-1)?.folder ?? facts.cwd);
  return repo && isOurs(repo, event, facts) ? repo : facts.repo && isMarked(facts.repo, facts) ? facts.repo : undefined;
}

export const trackCommand = reaction('record', ['before-shell'], (event, facts) => {
  const repo = facts.repo && facts.session ? repoOfLine(event, facts) : undefined;
  if (!repo) return undefined;
  const { targets, writes, commits, moves } = shellEffects(event.command, facts);
  const { root } = repo;
  const known = ranSinceMark(facts, repo);
  const did = compact([writes && 'write', commits && 'commit'] as const).filter((each) => !known.has(each));
  // What git is about to bring in must not be mixed with what the session's commands have changed so far.
  const paths = moves ? changedByCommands(facts, repo) : [];
  return {
    session: [
      ...(did.length > 0 ? firstMark(repo, facts) : []),
      ...unique(targets).flatMap((file) => editRecords(file, event, facts)),
      ...(paths.length > 0 ? [{ type: 'changed', root, paths } as const] : []),
      ...did.map((each) => ({ type: 'ran', root, did: each }) as const),
    ],
  };
});

export const markAfterGit = reaction('record', ['after-shell'], (event, facts) => {
  const mayMove = facts.repo && facts.session && /\b(git|gh|pawl)\b/.test(event.command);
  const repo = mayMove && shellEffects(event.command, facts).moves ? repoOfLine(event, facts) : undefined;
  return repo && { session: [marking(facts, repo)] };
});
