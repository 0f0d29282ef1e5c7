import { AFTER_A_NOUN } from './mood';

export type Place = readonly [start: number, end: number];

/** What may stand between the start of a clause and its verb, so that `^add` matches "ok, could you please add". */
const CLAUSE_START =
  / (?:[.,]|and|then) (?:(?:please|pls|plz|ok|okay|hey|hi|so|now|just|also|but|next|quickly|kindly|maybe|lets|let us|(?:can|could|would|will) (?:you|u)|(?:can|could) we|(?:i|we) (?:need|want|would like) you to|id like you to|(?:i|we) (?:need|have|want|would like) to|id like to|need to|we should|you should|help me|try to|time to|go ahead and|go|first|i wanna) )*$/;

/** Words that are denied do not count: "don't refactor", "리팩토링은 나중에". */
const DENIED_BEFORE =
  / (dont|do not|no|not|no need to|no need for|without|never|instead of|rather than)( add| want| need| write)?( any| a| an)?( new)? $/;
const DENIED_AFTER =
  /^(추가)?(은|는|도|이|가)?(하지마|하지말|지마|지말|말고|됐고|필요없|나중에|안해도|아니|없이|없어|없음|없네|줘?서고마|줘?서감사)/;

/** Korean, Chinese and Japanese are matched inside words; anything else as whole words. */
const needsSpace = (character = ''): boolean => character < '\u1100';

/** "builds are slow" and "support says" open with no order. */
const isNoun = (after: string): boolean => after.startsWith('s ') || AFTER_A_NOUN.test(after);

/** Every place in a normalised text where a phrase is said. `^` ties it to a clause's start, `*` frees its end. */
export function placesOf(phrase: string, text: string): Place[] {
  const [anchored, open] = [phrase.startsWith('^'), phrase.endsWith('*')];
  const words = phrase.slice(anchored ? 1 : 0, open ? -1 : undefined);
  const places: Place[] = [];
  for (let at = words ? text.indexOf(words) : -1; at >= 0; at = text.indexOf(words, at + 1)) {
    const end = at + words.length;
    if (needsSpace(words[0]) && text[at - 1] !== ' ') continue;
    const [before, after] = [text.slice(Math.max(0, at - 60), at), text.slice(end, end + 12)];
    if (needsSpace(words.at(-1)) && !open && !/^s? /.test(after)) continue;
    if (anchored && (!CLAUSE_START.test(before) || (isNoun(after) && !/^(wh|how)/.test(words)))) continue;
    const denied = !words.startsWith('#') && (DENIED_BEFORE.test(before) || DENIED_AFTER.test(after));
    if (!denied) places.push([at, end]);
  }
  return places;
}
