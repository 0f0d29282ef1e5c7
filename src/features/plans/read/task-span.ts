import { clip } from '../../../lib/text/excerpt';

/** Where a task stands in its plan. */
export interface TaskSpan {
  readonly id: string;
  readonly title: string;
  readonly struck: boolean;
  readonly line: number;
  readonly endLine: number;
  /** Where its body begins, if not at `line`. */
  readonly bodyLine?: number;
  // The rest are given by a form that has its own way to say them.
  /** All of it is ticked. */
  readonly done?: boolean;
  /** A checkpoint, at which a person looks, decides or acts. */
  readonly forUser?: boolean;
  readonly text?: string;
  readonly stated?: { readonly files: readonly string[]; readonly commands: readonly string[] };
}

export type Span = Omit<TaskSpan, 'id' | 'struck'>;

/** For a plan whose tasks have no ids of their own. */
export const numberedTasks = (spans: readonly Span[]): TaskSpan[] =>
  spans.map((span, n) => ({ ...span, id: String(n + 1), struck: span.title.startsWith('~~') }));

export const titleOf = (texts: readonly string[]): string =>
  clip(texts.map((text) => text.replace(/\*\*|\[(?:P|US\d+)\] ?/g, '').trim()).join('; '), 160);

/** Splits a list into the fewest parts of at most `most`, all of about one size. */
export function inParts<Each>(list: readonly Each[], most: number): Each[][] {
  const size = Math.ceil(list.length / Math.ceil(list.length / most));
  return list.flatMap((_, n) => (n % size === 0 ? [list.slice(n, n + size)] : []));
}

export const spanning = (spans: readonly Span[], title: string): Span => ({
  title,
  line: spans[0]?.line ?? 0,
  endLine: spans.at(-1)?.endLine ?? 0,
});

export const asOne = (spans: readonly Span[]): Span => ({
  ...spanning(spans, titleOf(spans.map(({ title }) => title))),
  done: spans.every(({ done }) => done),
});
