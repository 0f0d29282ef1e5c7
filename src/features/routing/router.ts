import type { Catalog, Entry } from '../../core/content/catalog';
import { normalise } from './normalise';
import { ownWords } from './own-words';
import { QUIET } from './quiet';
import { weigher } from './trigger';

const THRESHOLD = 3;
/** A wrong hint costs more than none, so the best name must lead any rival by this much. */
const MARGIN = 1.5;

/** Names that do the same kind of work. They are no rivals, since either would be a fair hint. */
const KIN = [
  ['bug-fix', 'systematic-debugging', 'test-driven-development'],
  ['feature', 'brainstorming', 'test-driven-development'],
  ['writing-plans', 'multi-phase-plan'],
  ['executing-plans', 'subagent-driven-development'],
  ['requesting-code-review', 'interrogate'],
  ['opening-a-pr', 'finishing-a-development-branch'],
  ['investigation', 'teach', 'blast-radius'],
];
const areKin = (a: string, b: string): boolean => KIN.some((names) => names.includes(a) && names.includes(b));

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
  const ranked = [
    { name: 'none', entry: undefined, score: score(QUIET, weigh) },
    ...candidates.map((entry) => ({ name: entry.name, entry, score: score(entry.front.triggers ?? [], weigh) })),
  ]
    .filter((each) => each.score > 0)
    .sort((a, b) => b.score - a.score);
  const [best, ...others] = ranked;
  const rival = best && others.find(({ name }) => !areKin(name, best.name));
  const clear = best && best.score >= THRESHOLD && best.score - (rival?.score ?? 0) >= MARGIN;
  return {
    entry: clear ? best.entry : undefined,
    scores: ranked.map(({ name, score }) => ({ name, score })),
  };
}
