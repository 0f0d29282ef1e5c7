/** Telling words whose misspellings are not words themselves. */
const WATCHED =
  'broken crash crashes crashing error errors failing fails wrong slow slower faster duplicated duplicate missing working refactor refactoring implement feature export review optimize performance prototype brainstorm worktree worktrees investigate exception support create doesnt login button';

let known: Map<string, string> | undefined;

/** Two neighbours swapped, or in a longer word one inner letter dropped. */
function misspellings(word: string): string[] {
  return [...word].slice(1, -1).flatMap((letter, n) => {
    const [before, after] = [word.slice(0, n + 1), word.slice(n + 2)];
    return [before + after.slice(0, 1) + letter + after.slice(1), ...(word.length > 5 ? [before + after] : [])];
  });
}

const REAL_WORDS = new Set(['cashes', 'cashing', 'filing', 'sower', 'crate']);

export function corrected(word: string): string {
  known ??= new Map(WATCHED.split(' ').flatMap((right) => misspellings(right).map((wrong) => [wrong, right] as const)));
  const lower = word.toLowerCase();
  return (!REAL_WORDS.has(lower) && known.get(lower)) || word;
}
