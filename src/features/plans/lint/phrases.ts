import {
  ABOUT_MARKERS,
  COMMITS,
  HAN_DIGIT,
  MENTION_AFTER_NUMBER,
  NOT_WANTED,
  OPENS_WITH_RUN,
} from '../../../lib/languages/plan-phrases';
import { says, whereSays, without, wordCount, words } from '../../../lib/languages/words';
import { QUOTED, type Sentence, spansOf } from '../read/prose';
import { type Step, showsContent } from '../read/steps';
import type { Subject } from './rule';

/**
 * `bare`: the sentence is nothing but the placeholder. `partial`: it says something else too.
 * `faint`: it is a few words on the subject in no known wording, which count only where the step has nothing else.
 */
type Strength = 'bare' | 'partial' | 'faint' | undefined;

/** Words that are left once the placeholder's own are taken out. */
const residue = (text: string): number => wordCount(without(text, 'hedge', 'filler'));

/** A case, a value or an expression: what makes a request one that can be carried out. */
function isSpecific({ text, plain }: Sentence): boolean {
  const spans = spansOf(text);
  return (
    says('specific', plain) ||
    says('outcome', plain) ||
    /(?<![\w.])\d|[:：(（][^:：(（]*[^\s:：.。)）]{2}/.test(plain) ||
    spans.some((span) => /[ =]|\(.+\)|Error|Exception/.test(span)) ||
    plain.split(QUOTED).length > 3
  );
}

/** "Do not add…" and its like. The reminder "don't forget to" asks all the same. */
const isDenied = (plain: string): boolean => NOT_WANTED.test(plain);

const isTerse = (plain: string): boolean => plain.length < 80 && !plain.includes(QUOTED) && !isDenied(plain);

const MARK = '(?:TODO|FIXME|XXX)';
/** `TODO.md`, "a TODO comment" and "the todo list" speak of things. A mark stands alone or is followed by its note. */
const MARK_USED = new RegExp(
  `(?:^|[:：—–(（[<-] ?)${MARK}(?:\\(\\w*\\))?(?: ?[:：—–\\])）>]| - |[.!。]?$)|(?<![\\w/])${MARK}(?:\\(\\w*\\))?[:：]|` +
    `^${MARK} (?!comments?|lists?|items?|apps?|marks?|markers?|files?|and|or)[a-z]|\\bstill ${MARK}\\.?$|(?:^|[:： ])\\?{3,}`,
);
const BLANK =
  /[[<{](?:insert|fill|describe|add|your|put|placeholder)\b[^\]>}]{0,60}[\]>}]|^to-?do ?(?:[:：]|[.!]?$)|^(?:\.\.\.|…+)$/i;

/** It holds a mark such as TBD, and not merely words that put work off. */
export const isMark = (plain: string): boolean => says('undecided', plain) || !says('later', plain);

export function marker({ plain }: Sentence): Strength {
  const short = plain.slice(0, 600);
  const marks = [short.search(MARK_USED), short.search(BLANK)].filter((index) => index >= 0);
  const at = Math.min(whereSays('undecided', short), ...marks);
  if (at < Number.POSITIVE_INFINITY) {
    const clauses = short.slice(Math.max(0, at - 40), at).split(/[:：;,，]/);
    const mentioned = says('denies', clauses.at(-1) ?? '') || ABOUT_MARKERS.test(short);
    return mentioned ? undefined : 'bare';
  }
  // Work that is put off to a named task is planned, and not left open.
  const isPlanned = (): boolean => short.search(NUMBERED) >= 0;
  if (!says('later', short)) {
    const putsOff = isTerse(short) && says('someday', short) && !isPlanned() && wordCount(short) <= 10;
    return putsOff && !says('observes', without(short, 'someday')) ? 'faint' : undefined;
  }
  if (says('denies', without(short, 'later')) || /\blater (?:tasks?|steps?|in)\b/i.test(short) || isPlanned())
    return undefined;
  return residue(without(short, 'later')) <= 6 ? 'bare' : 'partial';
}

function vague(sentence: Sentence): Strength {
  const { plain } = sentence;
  if (!says('care', plain) || isDenied(plain) || says('asksForTests', plain)) return undefined;
  const [hedged, left] = [says('hedge', plain), residue(without(plain, 'care', 'asks'))];
  // In English the verb leads: "Build it to catch errors" asks for a build.
  const asked =
    whereSays('asks', plain) <= (/^[ -~]{12}/.test(plain) ? 12 : plain.length) ||
    /^(?:validate|sanit|check)|\b(?:should|must|needs?)\b/i.test(plain);
  if (isSpecific(sentence)) return undefined;
  if (!hedged && !asked && left > 0)
    return left <= 3 && isTerse(plain) && !says('observes', plain) ? 'faint' : undefined;
  return left <= (hedged ? 6 : 3) ? 'bare' : hedged && left <= 10 ? 'partial' : undefined;
}

function testRequest(sentence: Sentence): Strength {
  const { plain } = sentence;
  if (!says('asksForTests', plain)) {
    const isAbout = isTerse(plain) && says('tests', plain) && !says('observes', plain) && !says('byHand', plain);
    return isAbout && !says('kept', plain) && residue(without(plain, 'tests', 'asks')) <= 3 ? 'faint' : undefined;
  }
  if (isDenied(plain) || OPENS_WITH_RUN.test(plain)) return undefined;
  const left = residue(without(plain, 'care', 'asks', 'test'));
  const saysHow = says('outcome', plain) || spansOf(sentence.text).some((span) => /[ =]|\(.+\)/.test(span));
  return left <= 12 && !saysHow ? 'bare' : 'partial';
}

const NUMBERED = new RegExp(
  `(?:${words('task', 'step')}|tasks|steps) ?#?(?:[a-z]?\\d[\\w.-]{0,6}|${HAN_DIGIT}|\\b[A-Z]\\b(?! [a-z]))|${MENTION_AFTER_NUMBER}`,
  'gi',
);

export function pointer(sentence: Pick<Sentence, 'text' | 'plain'>): Strength {
  const plain = sentence.plain.slice(0, 600);
  const rest = plain.replace(NUMBERED, '§');
  if ((rest === plain && !says('elsewhere', plain)) || isDenied(plain)) return undefined;
  const at = rest === plain ? whereSays('elsewhere', plain) : rest.indexOf('§');
  const near = rest.slice(Math.max(0, at - 48), at + 24);
  // Running an earlier command again leaves nothing to write.
  if (says('run', without(plain, 'likeness')) || COMMITS.test(plain)) return undefined;
  const left = residue(without(rest, 'elsewhere', 'likeness', 'asks'));
  if (!says('likeness', near)) return left <= 3 && isTerse(plain) && !says('observes', plain) ? 'faint' : undefined;
  const spans = spansOf(sentence.text);
  if (left <= 6 && spans.length <= 2 && !spans.some((span) => /[ =]/.test(span))) return 'bare';
  return left <= 20 ? 'partial' : undefined;
}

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
