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

/**
 * `bare`: the sentence is nothing but the placeholder. `partial`: it says something else too.
 * `faint`: it is a few words on the subject in no known wording, which count only where the step has nothing else.
 */
export type Strength = 'bare' | 'partial' | 'faint' | undefined;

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
  const at = Math.min(
    whereSays('undecided', short),
    ...[short.search(MARK_USED), short.search(BLANK)].filter((index) => index >= 0),
  );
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

export function vague(sentence: Sentence): Strength {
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

export function testRequest(sentence: Sentence): Strength {
  const { plain } = sentence;
  if (!says('asksForTests', plain)) {
    const isAbout = isTerse(plain) && says('tests', plain) && !says('observes', plain) && !says('byHand', plain);
    return isAbout && !says('kept', plain) && residue(without(plain, 'tests', 'asks')) <= 3 ? 'faint' : undefined;
  }
  if (isDenied(plain) || OPENS_WITH_RUN.test(plain)) return undefined;
  const left = residue(without(plain, 'care', 'asks', 'test'));
  return left <= 12 && !says('outcome', plain) && !spansOf(sentence.text).some((span) => /[ =]|\(.+\)/.test(span))
    ? 'bare'
    : 'partial';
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
