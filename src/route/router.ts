import type { Catalog, Entry } from '../content/catalog';
import { normalise } from './normalise';
import { ownWords } from './own-words';
import { QUIET } from './quiet';
import { weigher } from './trigger';

const THRESHOLD = 3;

/** Each further cue counts half as much as the one before, so many vague words cannot outvote one telling phrase. */
function score(triggers: readonly string[], weigh: (trigger: string) => number): number {
  const weights = triggers.map(weigh).sort((a, b) => b - a);
  return weights.reduce((sum, weight, n) => sum + (weight > 0 ? weight / 2 ** n : weight), 0);
}

export interface Routing {
  readonly entry: Entry | undefined;
  /** Every name with a score, the best first. `none` stands for the signs that no workflow is wanted. */
  readonly scores: readonly { readonly name: string; readonly score: number }[];
}

/** The playbook or skill that fits a prompt. A slash command has made its own choice. */
export function route(prompt: string, { entries }: Catalog): Routing {
  if (/^\s*\/[\w:-]+(\s|$)/.test(prompt.slice(0, 200))) return { entry: undefined, scores: [] };
  const weigh = weigher(normalise(ownWords(prompt)));
  const candidates = entries.filter(({ kind }) => kind === 'playbook' || kind === 'skill');
  // Silence wins a tie.
  const ranked = [
    { name: 'none', entry: undefined, score: score(QUIET, weigh) },
    ...candidates.map((entry) => ({ name: entry.name, entry, score: score(entry.front.triggers ?? [], weigh) })),
  ]
    .filter((each) => each.score > 0)
    .sort((a, b) => b.score - a.score);
  const [best] = ranked;
  return {
    entry: best && best.score >= THRESHOLD ? best.entry : undefined,
    scores: ranked.map(({ name, score }) => ({ name, score })),
  };
}
