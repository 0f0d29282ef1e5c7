import { says, wordCount } from '../../../lib/languages/words';
import { oneLine } from '../../../lib/text/excerpt';
import { QUOTED, type Sentence } from '../read/prose';
import { type Step, showsContent } from '../read/steps';
import { marker, pointer, type Strength, testRequest, vague } from './phrases';
import type { Subject } from './rule';

const PHRASES = { marker, vague, testRequest, pointer };
export type Phrase = keyof typeof PHRASES;

export interface Hit {
  readonly phrase: Phrase;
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
  /** It is a paragraph of its own that says nothing else, and ends the step. */
  readonly standsAlone: boolean;
}

const TITLE_WORDS = 12;
/** More in one step would tell its author nothing new. */
const MOST_HITS = 20;

/** Code answers a request for care or for tests that stands above it, so those are not looked for there. */
const phrasesIn = (sentence: Sentence, hasCode: boolean) =>
  (hasCode ? (['marker', 'pointer'] as const) : (Object.keys(PHRASES) as Phrase[])).flatMap((phrase) => {
    const strength = PHRASES[phrase](sentence);
    return strength ? [{ phrase, strength }] : [];
  });

function hitsIn(step: Step): Hit[] {
  const { sentences, blocks, passages } = step;
  const lastCode = blocks.findLast(showsContent)?.line ?? 0;
  const found = sentences.map((sentence) => phrasesIn(sentence, lastCode > sentence.line));
  if (found.every((each) => each.length === 0)) return [];
  const [first] = sentences;
  const isTitle = (n: number): boolean =>
    n === 0 && first !== undefined && (first.passage.labelled === true || first.text.startsWith('**'));
  const lastSubstance = sentences.findLastIndex(
    ({ plain }, n) =>
      !found[n]?.some(({ strength }) => strength !== 'partial') &&
      wordCount(plain) > (isTitle(n) ? TITLE_WORDS : /[:：]$/.test(plain) ? 3 : 1) &&
      !(says('notCoding', plain) && wordCount(plain) <= 3) &&
      !(says('run', plain.slice(0, 6)) && plain.includes(QUOTED)),
  );
  const flagged = new Set(sentences.flatMap(({ passage }, n) => (found[n]?.length ? passage : [])));
  const listed = passages.findLast(
    (each, n) => each.role === 'table' || (n > 0 && each.bullet && each.role === 'text' && !flagged.has(each)),
  );
  const isEmpty = lastCode === 0 && lastSubstance < 0 && !listed;
  // A few words over a command are its name, and so is a title over a body.
  const counts = (n: number): boolean =>
    isEmpty && step.commands.length === 0 && (!isTitle(n) || sentences.length === 1);
  return sentences
    .flatMap((sentence, n) => (found[n] ?? []).map((each) => ({ ...each, sentence, n })))
    .slice(0, MOST_HITS)
    .filter(({ strength, n }) => strength !== 'faint' || counts(n))
    .map(({ n, ...hit }) => {
      const { sentence, strength } = hit;
      const hasCode = lastCode > sentence.line;
      const isFollowed = hasCode || lastSubstance > n || (listed?.line ?? 0) > sentence.line;
      const isWhole = isEmpty && strength !== 'partial';
      const standsAlone = strength === 'bare' && !isFollowed && sentence.passage.text === sentence.text;
      return { ...hit, step, isTitle: isTitle(n), hasCode, isWhole, isFollowed, standsAlone };
    });
}

const known = new WeakMap<Step, Hit[]>();

/** The placeholder phrases in a step, each with what the rest of the step makes of it. */
export function hitsOf(step: Step): readonly Hit[] {
  const hits = known.get(step) ?? hitsIn(step);
  known.set(step, hits);
  return hits;
}

/** Text before a task's first step only introduces the steps, so a phrase there is judged as followed by them. */
export const phraseHits = ({ tasks }: Subject, wanted: Phrase): Hit[] =>
  tasks.flatMap(({ steps, blocks }) => {
    const asIntroduction = { isWhole: false, standsAlone: false, isFollowed: true, hasCode: blocks.some(showsContent) };
    return steps
      .flatMap(hitsOf)
      .filter(({ phrase, strength, step }) => phrase === wanted && (step.isStep || strength !== 'faint'))
      .map((hit) => (hit.step.isStep ? hit : { ...hit, ...asIntroduction }));
  });

export const quote = (text: string): string => `"${oneLine(text.replace(/\*\*/g, ''), 70)}"`;

export const leftOpen = (text: string): string => `${quote(text)} leaves this open.`;
