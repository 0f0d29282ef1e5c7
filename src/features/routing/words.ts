import { ACTIONS } from './words/actions';
import { SITUATIONS } from './words/situations';
import { SUBJECTS } from './words/subjects';
import { SYMPTOMS } from './words/symptoms';

/** What `@name` stands for in a trigger. Members are written as `normalise` spells them: no apostrophes or hyphens. */
export const WORD_CLASSES: ReadonlyMap<string, string> = new Map(
  Object.entries({ ...ACTIONS, ...SYMPTOMS, ...SITUATIONS, ...SUBJECTS }).map(([name, lines]) => [
    name,
    lines.join('|'),
  ]),
);
