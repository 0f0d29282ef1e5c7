const PATH = /(?<=^|[\s`'"(:=])(?:~\/|\.{1,2}\/|\/)?[\w.@-][^\s`'"),;]*/g;
const PLACEHOLDER = /\/[^/]*[<{$*[].*|\/+$/;

/** The folder for worktrees that a project's instructions name: a path in a sentence about them, or under such a heading. */
export function namedFolder(instructions: string): string | undefined {
  let underHeading = false;
  for (const line of instructions.split(/\r?\n/).filter(({ length }) => length < 2000)) {
    const isAbout = /work[ -]?trees?|워크트리|ワークツリー/i.test(line);
    if (/^#+ /.test(line)) underHeading = isAbout;
    if (!isAbout && !underHeading) continue;
    const wanted = line.replace(/\b(not|never|don['’]t|avoid|instead of|rather than)\b.*?([;,]|\. |$)/gi, ' ');
    for (const [word] of wanted.matchAll(PATH)) {
      const path = word.replace(/(?<=[^.])\.$/, '');
      const folder = path.replace(PLACEHOLDER, '');
      // Scripts, documents and branch names are mentioned in such sentences too.
      const isFolder = folder !== path || /(^[.~]|\/).*(trees?|wt)$/i.test(path) || /^(\.\.|~)\/[^.]+$/.test(path);
      const isOther = /^\.git(\/|$)|:\/|^\.*$|(^|\/)node_modules$/.test(folder);
      const placed = /(\b(in|into|under|at|to|use|inside|folder|directory|location|is|add)|[:=])\W*$/i.test(
        wanted.split(word)[0] ?? '',
      );
      if (isFolder && !isOther && (placed || /trees?$/i.test(folder))) return folder;
    }
  }
  return undefined;
}
