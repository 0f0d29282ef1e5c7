import { ABOUT_MARKERS, COMMITS, NOT_WANTED } from '../../../lib/languages/plan-phrases';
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

export function marker({ plain }: Sentence): Strength {
  const short = plain.slice(0, 600);
  const at = Math.min(
    whereSays('undecided', short),
    ...[short.search(MARK_USED), short.search(BLANK)].filter((index) => index >= 0),
  );
  if (at < Number.POSITIVE_INFINITY) {
    const before =
      short
        .slice(Math.max(0, at - 40), at)
        .split(/[:：;,，]/)
        .at(-1) ?? '';
    const mentioned = says('denies', before) || ABOUT_MARKERS.test(short);
    return mentioned ? undefined : 'bare';
  }
  if (!says('later', short))
    return isTerse(short) &&
      says('someday', short) &&
      short.search(NUMBERED) < 0 &&
      wordCount(short) <= 10 &&
      !says('observes', without(short, 'someday'))
      ? 'faint'
      : undefined;
  if (says('denies', without(short, 'later')) || /\blater (?:tasks?|steps?|in)\b/i.test(short)) return undefined;
  // Work that is put off to a named task is planned, and not left open.
  if (short.search(NUMBERED) >= 0) return undefined;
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
  if (isDenied(plain) || /^(?:re-?)?run\b|^(?:[运運]行|[执執]行)/i.test(plain)) return undefined;
  const left = residue(without(plain, 'care', 'asks', 'test'));
  return left <= 12 && !says('outcome', plain) && !spansOf(sentence.text).some((span) => /[ =]|\(.+\)/.test(span))
    ? 'bare'
    : 'partial';
}

const NUMBERED = new RegExp(
  `(?:${words('task', 'step')}|tasks|steps) ?#?(?:[a-z]?\\d[\\w.-]{0,6}|[一二三四五六七八九十]|\\b[A-Z]\\b(?! [a-z]))|\\d ?(?:번 ?(?:작업|태스크)|단계)|第 ?\\S{1,2} ?(?:步|个任务)`,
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
  return left <= 6 && spans.length <= 2 && !spans.some((span) => /[ =]/.test(span))
    ? 'bare'
    : left <= 20
      ? 'partial'
      : undefined;
}
