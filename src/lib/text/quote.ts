/** One word of a shell command, quoted only where it must be. */
export const shellWord = (word: string): string =>
  /^[\w@%+=:,./\u00c0-\u1fff\u3040-\ud7ff-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
