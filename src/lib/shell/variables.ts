export type Variables = Map<string, readonly string[]>;

const VARIABLE = /\$(?:(\w+)|\{(\w+)(?:\[[@*]\]|:?\?[^}]{0,99}|:?[-=][^}]{0,99})?\})/g;
export const MAX_VALUES = 64;
const MAX_WORD_CHARS = 4096;

/** A word with the variables that its own line set filled in: one word for each value of a loop's variable. */
export function fillIn(word: string, variables: Variables): string[] {
  if (variables.size === 0 || word.length > MAX_WORD_CHARS) return [word];
  let words = [''];
  let at = 0;
  for (const { 0: text, 1: bare, 2: braced, index } of word.matchAll(VARIABLE)) {
    const values = variables.get(bare ?? braced ?? '') ?? [text];
    const between = word.slice(at, index);
    words = words.flatMap((start) => values.map((value) => start + between + value));
    if (words.length > MAX_VALUES || words.some(({ length }) => length > MAX_WORD_CHARS)) return [word];
    at = index + text.length;
  }
  return words.map((start) => start + word.slice(at));
}

/** `a/{b,c}` as `a/b` and `a/c`. */
export function braceWords(word: string): string[] {
  let words = [word];
  for (let rounds = 0; rounds < 4 && words.length <= MAX_VALUES; rounds++) {
    words = words.flatMap((each) => {
      const found = /(?<!\$)\{([^{},]{0,200},[^{}]{0,400})\}/.exec(each);
      return found ? (found[1] ?? '').split(',').map((part) => each.replace(found[0], () => part)) : [each];
    });
  }
  return words;
}
