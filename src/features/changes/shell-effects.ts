import { looksLikeTests } from '../../core/checks/required';
import { placedCommands } from '../../core/events/shell-calls';
import type { Facts } from '../../core/run/facts';
import { effectsOf } from '../../lib/shell/effects';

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
