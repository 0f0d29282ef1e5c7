import type { Sentence } from '../plan/prose';
import { type Step, showsContent } from '../plan/steps';
import { says, wordCount } from '../plan/words';
import { oneLine } from '../text/excerpt';
import { marker, pointer, type Strength, testRequest, vague } from './phrases';
import type { Subject } from './rule';

const PHRASES = { marker, vague, testRequest, pointer };
export type Phrase = keyof typeof PHRASES;

export interface Hit {
  readonly sentence: Sentence;
  readonly step: Step;
  readonly strength: NonNullable<Strength>;
  /** The step has nothing but a title and placeholders. */
  readonly isWhole: boolean;
  /** Code, or prose that is no placeholder, comes after it in the step. */
  readonly isFollowed: boolean;
  /** Code comes after it in the step. */
  readonly hasCode: boolean;
  readonly isTitle: boolean;
}

const TITLE_WORDS = 12;

function hitsIn(step: Step): (Hit & { readonly phrase: Phrase })[] {
  const { sentences, blocks, passages } = step;
  const found = sentences.map((sentence) =>
    (Object.keys(PHRASES) as Phrase[]).flatMap((phrase) => {
      const strength = PHRASES[phrase](sentence);
      return strength ? [{ phrase, strength }] : [];
    }),
  );
  if (found.every((each) => each.length === 0)) return [];
  const isTitle = (n: number): boolean =>
    n === 0 && (sentences[0]?.passage.labelled || /^\*\*/.test(sentences[0]?.text ?? '')) === true;
  const substance = sentences.filter(
    ({ plain }, n) =>
      !found[n]?.some(({ strength }) => strength === 'bare') &&
      wordCount(plain) > (isTitle(n) ? TITLE_WORDS : /[:：]$/.test(plain) ? 3 : 1) &&
      !(says('notCoding', plain) && wordCount(plain) <= 3) &&
      !(says('run', plain.slice(0, 6)) && plain.includes('\ufffc')),
  );
  const listed = passages.findLast(
    ({ role, bullet }, n) =>
      role === 'table' ||
      (n > 0 &&
        bullet &&
        role === 'text' &&
        !sentences.some((each, m) => each.passage === passages[n] && found[m]?.length)),
  );
  const lastCode = blocks.findLast(showsContent)?.line ?? 0;
  const lastSubstance = sentences.lastIndexOf(substance.at(-1) as Sentence);
  const isEmpty = lastCode === 0 && substance.length === 0 && !listed;
  return sentences.flatMap((sentence, n) =>
    (found[n] ?? []).map(({ phrase, strength }) => ({
      ...{ sentence, step, phrase, strength, isTitle: isTitle(n), hasCode: lastCode > sentence.line },
      isWhole: isEmpty && strength === 'bare',
      isFollowed: lastCode > sentence.line || lastSubstance > n || (listed?.line ?? 0) > sentence.line,
    })),
  );
}

const known = new WeakMap<Step, ReturnType<typeof hitsIn>>();

/** The placeholder phrases in a step, each with what the rest of the step makes of it. */
export function hitsOf(step: Step): readonly (Hit & { readonly phrase: Phrase })[] {
  const hits = known.get(step) ?? hitsIn(step);
  known.set(step, hits);
  return hits;
}

/** What stands before a task's first step introduces the steps, and is never all that there is. */
export const phraseHits = ({ tasks }: Subject, wanted: Phrase): Hit[] =>
  tasks.flatMap(({ steps }) =>
    steps.flatMap((step) =>
      hitsOf(step)
        .filter(({ phrase }) => phrase === wanted)
        .map((hit) => (step.isStep ? hit : { ...hit, isWhole: false, isFollowed: true, hasCode: true })),
    ),
  );

export const quote = (text: string): string => `"${oneLine(text.replace(/\*\*/g, ''), 70)}"`;
