import { clip } from '../../lib/text/excerpt';

/** Things of one kind. `items` holds the latest of them, each on one line. */
export interface Group {
  readonly label: string;
  readonly items: readonly string[];
  readonly total: number;
}

const PART_CHARS = 400;

/** Without line breaks, terminal escapes or the marks that reorder text. The ledger has redacted it already. */
export const flat = (text: string): string => text.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim();

/** Only the entries that are shown are put into words. With no bound on their number, none is cut short either. */
export function group<Entry>(
  label: string,
  entries: readonly Entry[],
  most: number,
  parts: (entry: Entry) => readonly string[],
): Group {
  const chars = Number.isFinite(most) ? PART_CHARS : most;
  const line = (entry: Entry): string =>
    parts(entry)
      .filter(Boolean)
      .map((part) => clip(flat(part), chars))
      .join(' · ');
  return { label, items: entries.slice(-most).map(line), total: entries.length };
}
