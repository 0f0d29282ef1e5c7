import { compact } from '../../../../lib/list';
import { editDistance } from '../../../../lib/text/nearest';

const partsOf = (name: string): string[] =>
  compact(name.split(/_+|(?<=[a-z\d])(?=[A-Z])/)).map((part) => part.toLowerCase());
const shapeOf = (name: string): string => (/^_*[a-z]/.test(name) ? 'value' : /[a-z]/.test(name) ? 'type' : 'constant');
const MOST_RIVALS = 50;

/**
 * Finds the name that a wrong one was meant to be: the same words spelled another way, one word more or fewer
 * (`clearFullLayers` for `clearLayers`), or a slip of a letter or two.
 */
export function nearMissFinder(names: Iterable<string>): (wrong: string) => string | undefined {
  // Filed under their own words and under those less one, so that a search does not grow with the plan.
  const filed = new Map<string, string[]>();
  const shorter = (parts: readonly string[]): string[] =>
    parts.length > 2 ? parts.map((_, n) => parts.toSpliced(n, 1).join('')) : [];
  const ends = (name: string): string[] => [`^${name.slice(0, 4)}`, `$${name.slice(-4)}`];
  for (const name of names) {
    if (name.length < 5 || name.length > 80 || /^_?(?:mock|fake|stub|spy|test_)/i.test(name)) continue;
    const parts = partsOf(name);
    for (const key of [`=${parts.join('')}`, ...shorter(parts).map((each) => `<${each}`), ...ends(name)]) {
      const rivals = filed.get(key) ?? [];
      if (rivals.length < MOST_RIVALS) filed.set(key, [...rivals, name]);
    }
  }
  return (wrong) => {
    if (wrong.length < 5 || wrong.length > 80) return undefined;
    const parts = partsOf(wrong);
    const isSlip = (name: string): boolean =>
      Math.abs(name.length - wrong.length) <= 2 &&
      name.replace(/\d/g, '') !== wrong.replace(/\d/g, '') &&
      name.slice(1) !== wrong.slice(1) &&
      editDistance(name, wrong) <= (wrong.length < 9 ? 1 : 2);
    const byWords = [`=${parts.join('')}`, `<${parts.join('')}`, ...shorter(parts).map((each) => `=${each}`)];
    return [
      ...byWords.flatMap((key) => filed.get(key) ?? []),
      ...ends(wrong).flatMap((key) => filed.get(key)?.filter(isSlip) ?? []),
    ].find((name) => name !== wrong && shapeOf(name) === shapeOf(wrong));
  };
}
