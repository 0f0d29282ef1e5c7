/** One file's part of a git diff. */
export interface FileDiff {
  readonly path: string;
  /** Where it was before, which differs from `path` after a rename or a copy. */
  readonly from: string;
  readonly created: boolean;
  readonly deleted: boolean;
  /** Git showed none of its content. */
  readonly binary: boolean;
  readonly text: string;
}

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

const unquote = (name: string): string =>
  name.startsWith('"')
    ? name
        .slice(1, -1)
        .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
          code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
        )
    : name;

function readFile(text: string): FileDiff {
  const header = (text.split('\n@@', 1)[0] ?? '').split('\n');
  const named = (side: string): string | undefined =>
    header.map((line) => line.match(new RegExp(`^(?:rename|copy) ${side} (.*)`, 's'))?.[1]).find(Boolean);
  // Without a rename the two names are the same, which is the only way to part names that hold spaces.
  const both = (header[0] ?? '').slice('diff --git '.length);
  const same = unquote(both.slice((both.length + 1) / 2)).slice('b/'.length);
  const [from, to] = [named('from'), named('to')];
  return {
    path: to ? unquote(to) : same,
    from: from ? unquote(from) : same,
    created: header.some((line) => line.startsWith('new file mode')),
    binary: header.some((line) => /^(Binary files .* differ|GIT binary patch)$/s.test(line)),
    deleted: header.some((line) => line.startsWith('deleted file mode')),
    text,
  };
}

/** Every line of a hunk has a prefix, so a file's own text cannot begin a new part. */
export const diffFiles = (diff: string): FileDiff[] =>
  diff
    .split(/(?<=\n)(?=diff --git )/)
    .filter((text) => text.trim() !== '')
    .map(readFile);

export const joinFiles = (files: readonly FileDiff[]): string => files.map(({ text }) => text).join('');

export interface ChangedLine {
  readonly added: boolean;
  readonly text: string;
  /** In the new file. For a removed line, where it would have been. */
  readonly line: number;
}

export function changedLines({ text }: FileDiff): ChangedLine[] {
  const lines: ChangedLine[] = [];
  let line: number | undefined;
  for (const row of text.split('\n')) {
    if (row.startsWith('@@')) line = Number(row.match(/\+(\d+)/)?.[1] ?? 1);
    else if (line === undefined) continue;
    else if (row.startsWith('-')) lines.push({ added: false, text: row.slice(1), line });
    else if (row.startsWith('+')) lines.push({ added: true, text: row.slice(1), line: line++ });
    else if (row.startsWith(' ')) line++;
  }
  return lines;
}
