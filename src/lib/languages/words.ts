import { chinese } from './chinese';
import { english, type Vocabulary } from './english';
import { japanese } from './japanese';
import { korean } from './korean';

export type Meaning = keyof Vocabulary;

const inEnglish = (meaning: Meaning): string => `(?<![a-z])(?:${english[meaning]})(?![a-z])`;
const inOthers = (meaning: Meaning): string => `${korean[meaning]}|${chinese[meaning]}|${japanese[meaning]}`;

/** The source of a pattern for these meanings in every language. Only English marks where its words end. */
export const words = (...meanings: Meaning[]): string =>
  `(?:${meanings.map((meaning) => `${inEnglish(meaning)}|${inOthers(meaning)}`).join('|')})`;

/** No placeholder or label is longer, and the bound keeps matching linear in the size of a plan. */
const LONGEST = 600;

/** V8 compiles a pattern to bytecode and then again to machine code, unless the first text that it meets is long. */
function compiled(source: string, flags: string, text: string): RegExp {
  const pattern = new RegExp(source, flags);
  text.padEnd(1000, '\n').search(pattern);
  return pattern;
}

/** A pattern that ignores case, and costs nothing until it is used. */
export function matcher(source: string): (text: string) => RegExpMatchArray | null {
  let pattern: RegExp | undefined;
  return (text) => {
    pattern ??= compiled(source, 'i', text);
    return pattern.exec(text);
  };
}

interface Script {
  readonly letters: RegExp;
  readonly source: (meaning: Meaning) => string;
  readonly patterns: Partial<Record<Meaning, RegExp>>;
}

// Compiling patterns is most of the time that a lint takes. So each is compiled only when text in its script turns up,
// and for text in lower case, since ignoring case costs several times as much.
const SCRIPTS: readonly Script[] = [
  { letters: /[a-z]{2}|t\.b/, source: inEnglish, patterns: {} },
  { letters: /[\uac00-\ud7a3]/, source: (meaning) => korean[meaning], patterns: {} },
  { letters: /[\u3040-\u9fff]/, source: (meaning) => `${chinese[meaning]}|${japanese[meaning]}`, patterns: {} },
];

function patternOf({ patterns, source }: Script, meaning: Meaning, text: string): RegExp {
  patterns[meaning] ??= compiled(source(meaning), 'g', text);
  return patterns[meaning];
}

function prepared(text: string): { lower: string; scripts: Script[] } {
  const lower = text.slice(0, LONGEST).toLowerCase();
  return { lower, scripts: SCRIPTS.filter(({ letters }) => letters.test(lower)) };
}

/** Where the text first says it, or Infinity. */
export function whereSays(meaning: Meaning, text: string): number {
  const { lower, scripts } = prepared(text);
  let first = Number.POSITIVE_INFINITY;
  for (const script of scripts) {
    const index = lower.search(patternOf(script, meaning, lower));
    if (index >= 0 && index < first) first = index;
  }
  return first;
}

export const says = (meaning: Meaning, text: string): boolean => whereSays(meaning, text) < Number.POSITIVE_INFINITY;

/** What is left of the text, in lower case. */
export function without(text: string, ...meanings: Meaning[]): string {
  const { lower, scripts } = prepared(text);
  return meanings.reduce(
    (rest, meaning) => scripts.reduce((left, script) => left.replace(patternOf(script, meaning, lower), ' '), rest),
    lower,
  );
}

/** About how many words a text has, in any of the languages. */
export function wordCount(text: string): number {
  const spaced =
    text.match(/[a-z\d\u00c0-\u052f\uac00-\ud7a3\ufffc][\w'./\u00c0-\u052f\uac00-\ud7a3-]*/gi)?.length ?? 0;
  const [ideographs, kana] = [text.match(/[\u3400-\u9fff]/g)?.length ?? 0, text.match(/[\u3040-\u30ff]/g)?.length ?? 0];
  return spaced + Math.ceil(ideographs / 2 + kana / 4);
}
