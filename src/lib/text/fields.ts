import { outsideFences } from './markdown';

/** A label is a heading, or begins a line and ends in a colon, with or without a bullet or emphasis. */
const LABEL =
  /^\s{0,9}(#{1,6} +)?(?:[-*+] +|\d{1,2}[.)] +)?[*_]{0,2}([\p{L}][\p{L} '’/-]{0,30}?)(?: \([^)]{0,60}\))?[*_]{0,2} ?(?:([:：])[*_]{0,2}(?=[\s\S])|([:：])?[*_]{0,2}\s{0,9}$)/u;

/**
 * The labelled parts of a note or a brief. `names` maps each field to the labels that it goes by, in lower case.
 * A field runs to the next known label, and one with nothing under its label is absent.
 */
export function readFields<Field extends string>(
  text: string,
  names: Readonly<Record<Field, readonly string[]>>,
): Partial<Record<Field, string>> {
  const fieldOf = new Map(
    (Object.keys(names) as Field[]).flatMap((field) => names[field].map((name) => [name, field] as const)),
  );
  const lines = new Map<Field, string[]>();
  let current: string[] = [];
  // On a single line, each sentence may begin with a label.
  const separator = /[\r\n]/.test(text.trim()) ? /\r\n?|\n/ : /(?<=[.;]) (?=[\p{L} -]{1,30}:)/u;
  const written = text.split(separator);
  const prose = outsideFences(written);
  for (const [n, line] of written.entries()) {
    const [label = '', heading, name = '', colon, lastColon] =
      prose[n]?.slice(0, 200).replaceAll('\u00a0', ' ').match(LABEL) ?? [];
    const alone = /^\s{0,9}\*\*/.test(line);
    const field =
      heading || colon || lastColon || alone ? fieldOf.get(name.trim().toLowerCase().replaceAll('-', ' ')) : undefined;
    if (field) current = lines.get(field) ?? [];
    if (field) lines.set(field, current);
    current.push(field ? line.slice(label.length) : line);
  }
  const found = [...lines].map(([field, own]) => [field, own.join('\n').trim()]);
  return Object.fromEntries(found.filter(([, value]) => value));
}
