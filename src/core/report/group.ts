import { compact } from '../../lib/list';
import { clip } from '../../lib/text/excerpt';
import type { RunEntry } from '../ledger/schema';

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
  parts: (entry: Entry) => readonly string[] = (entry) => [String(entry)],
): Group {
  const chars = Number.isFinite(most) ? PART_CHARS : most;
  const line = (entry: Entry): string =>
    compact(parts(entry))
      .map((part) => clip(flat(part), chars))
      .join(' · ');
  return { label, items: entries.slice(-most).map(line), total: entries.length };
}

/** A feature's part of the report. One with `attention` is something that the user has to know or decide. */
export type Section = Group & { readonly attention?: boolean };

/** One row of the log. Evidence is a pointer: a commit, a tree, a path, a command or an agent. */
export type Cells = readonly [decision: string, why: string, evidence: string, result: string];

/** A record that has no describer is bookkeeping, and stays out of the log. */
export type Describers = { readonly [Type in RunEntry['type']]?: (entry: RunEntry<Type>) => Cells | undefined };

export const short = (id: string): string => id.slice(0, 7);

export const at = ({ head, tree }: { head: string; tree: string }): string =>
  `${head ? `commit ${short(head)}, ` : ''}tree ${short(tree)}`;
