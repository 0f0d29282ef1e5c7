import { chinese } from './words/chinese';
import { english } from './words/english';
import { japanese } from './words/japanese';
import { korean } from './words/korean';
import type { Vocabulary } from './words/vocabulary';

export type Meaning = keyof Vocabulary;

/** The source of a pattern for these meanings in every language. Only English marks where its words end. */
export const words = (...meanings: Meaning[]): string =>
  `(?:${meanings
    .map(
      (meaning) =>
        `(?<![a-z])(?:${english[meaning]})(?:(?![a-z])|(?<= ))|${korean[meaning]}|${chinese[meaning]}|${japanese[meaning]}`,
    )
    .join('|')})`;

const patterns = new Map<string, RegExp>();

function patternOf(meaning: Meaning, flags: string): RegExp {
  const pattern = patterns.get(meaning + flags) ?? new RegExp(words(meaning), flags);
  patterns.set(meaning + flags, pattern);
  return pattern;
}

/** No placeholder or label is longer, and the bound keeps matching linear in the size of a plan. */
const LONGEST = 600;

export const says = (meaning: Meaning, text: string): boolean => patternOf(meaning, 'i').test(text.slice(0, LONGEST));

/** Where the text first says it, or Infinity. */
export function whereSays(meaning: Meaning, text: string): number {
  const index = text.slice(0, LONGEST).search(patternOf(meaning, 'i'));
  return index < 0 ? Number.POSITIVE_INFINITY : index;
}

export const without = (text: string, ...meanings: Meaning[]): string =>
  meanings.reduce((rest, meaning) => rest.replace(patternOf(meaning, 'gi'), ' '), text.slice(0, LONGEST));

/** About how many words a text has, in any of the languages. */
export function wordCount(text: string): number {
  const spaced =
    text.match(/[a-z\d\u00c0-\u052f\uac00-\ud7a3\ufffc][\w'./\u00c0-\u052f\uac00-\ud7a3-]*/gi)?.length ?? 0;
  const [ideographs, kana] = [text.match(/[\u3400-\u9fff]/g)?.length ?? 0, text.match(/[\u3040-\u30ff]/g)?.length ?? 0];
  return spaced + Math.ceil(ideographs / 2 + kana / 4);
}
