export function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, n) => n);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      row.push(Math.min((row[j] ?? 0) + 1, (above[j + 1] ?? 0) + 1, (above[j] ?? 0) + (a[i] === b[j] ? 0 : 1)));
    }
    above = row;
  }
  return above[b.length] ?? 0;
}

/** " Did you mean NAME?" for the known name closest to a wrong one. */
export function didYouMean(wrong: string, names: readonly string[]): string {
  const typed = wrong.slice(0, 80).toLowerCase();
  const score = (name: string): number => (name.includes(typed) ? 1.5 : editDistance(typed, name.toLowerCase()));
  const [best] = names.toSorted((a, b) => score(a) - score(b));
  return best === undefined ? '' : ` Did you mean ${best}?`;
}
