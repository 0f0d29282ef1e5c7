const CJK = '\\u1100-\\u11ff\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af';
const SCRIPT_EDGE = new RegExp(`(?<=[${CJK}])(?=[a-z\\d])|(?<=[a-z\\d])(?=[${CJK}])`, 'g');
const SPACE_IN_CJK = new RegExp(`(?<=[${CJK}]) (?=[${CJK}])`, 'g');
const IS_CJK = new RegExp(`[${CJK}]`);

/** Lower case with no punctuation, one space between words, and none inside Korean, whose spacing varies by writer. */
export const spelled = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/['’]/g, '')
    .replace(SCRIPT_EDGE, ' ')
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
    .replace(SPACE_IN_CJK, '')
    .trim();

/** Quoted words and paths are mentioned, not meant: `rename the tab to "Deploy"`. */
const MENTIONED = /"[^"\n]{0,300}"|“[^”\n]{0,300}”|`[^`\n]{0,300}`|[\w.-]{0,80}\/[\w./-]{1,200}\.[a-z]{1,5}\b/g;
const DENIED_BEFORE = / (dont|do not|no|not|no need to|without|never|instead of)( any| an?)? $/;
const DENIED_AFTER = /^[은는도]?(하지마|하지말|지마|지말|말고|필요없|나중에|없이)/;

/** Whole words, with or without a plural `s`. Korean, Chinese and Japanese match inside words. */
function isSaid(phrase: string, clause: string): boolean {
  if (!phrase) return false;
  const start = IS_CJK.test(phrase.charAt(0)) ? '' : '(?<= )';
  const end = IS_CJK.test(phrase.slice(-1)) ? '' : 's?(?= )';
  // `spelled` leaves nothing that is special in a pattern.
  return [...clause.matchAll(new RegExp(start + phrase + end, 'g'))].some(
    ({ 0: said, index }) =>
      !DENIED_BEFORE.test(clause.slice(Math.max(0, index - 20), index)) &&
      !DENIED_AFTER.test(clause.slice(index + said.length)),
  );
}

/** Tells whether a text meets a trigger: `a|b` is either, `a + b` is both, and `!a` is its absence. */
export function meets(text: string): (trigger: string) => boolean {
  const clauses = text
    .replace(MENTIONED, '\n')
    .split(/[.,;!?](?=\s)|[\n。]/)
    .map((clause) => ` ${spelled(clause)} `);
  const inSomeClause = (phrase: string): boolean =>
    clauses.some((each) => each.includes(phrase) && isSaid(phrase, each));
  const anySaid = (part: string): boolean => part.split('|').map(spelled).some(inSomeClause);
  return (trigger) => trigger.split(/\s\+\s/).every((part) => anySaid(part) !== part.trim().startsWith('!'));
}
