import type { Step } from '../../core/ledger/schema';
import { entriesOf, type Run } from '../../core/run/fold';
import type { StepContext } from '../../core/run/gate';
import { compact, unique } from '../../lib/list';
import { fewOf } from '../../lib/text/excerpt';

/** Something decided or learned in one step that later work should know. */
interface Note {
  readonly step: string;
  readonly text: string;
  /** Pawl's own bookkeeping, which concerns no other task. */
  readonly local: boolean;
}

const LATEST = 50;

function notesIn(run: Run): Note[] {
  const rulings = entriesOf(run, 'ruling').map(({ step, decision, why, cost, evidence, byPawl }) => ({
    step,
    text: `Ruling: ${decision}. Why: ${why} Cost if wrong: ${cost}${evidence && ` Evidence: ${evidence}`}`,
    local: byPawl === true,
  }));
  const discoveries = run.dispatches.flatMap(({ step, report }) =>
    (report?.discoveries ?? []).map((text) => ({ step, text: `Discovery: ${text}`, local: false })),
  );
  return [...rulings, ...discoveries];
}

const isSameFile = (path: string, named: string): boolean => `/${path}`.endsWith(`/${named}`);

/** The files that a note names, of those that exist or that some task lists. */
function filesNamed({ text }: Note, steps: readonly Step[], { facts }: StepContext): string[] {
  const planned = steps.flatMap(({ files = [] }) => files);
  const words = text.slice(0, 2000).match(/[\p{L}\p{N}_@./-]+\.\p{L}\w*|[\w.-]+(?:\/[\w.-]*\w)+/gu) ?? [];
  return words.flatMap((word) => {
    const path = word.replace(/^\.\//, '');
    const known = planned.filter((each) => isSameFile(each, path));
    return known.length > 0 ? known : facts.exists(path) ? [path] : [];
  });
}

/**
 * The rulings and discoveries for a brief about `files`, or about the whole run. One that names no file may concern any.
 * It is stale once its files have changed since the step in which it was made.
 */
export function notesFor(context: StepContext, files: readonly string[] | 'all'): string[] {
  const { run, step, facts } = context;
  const parent = run.start.parent ? facts.ofRun(run.start.parent).run() : undefined;
  const lines = compact([parent, run]).flatMap((source) =>
    notesIn(source).flatMap((note) => {
      const own = note.step === step.key;
      const named = filesNamed(note, (parent ?? run).steps, context);
      const touches = (path: string): boolean =>
        files === 'all' || files.some((each) => `${each}/`.startsWith(`${path}/`));
      const concerns = named.length === 0 || files.length === 0 || named.some(touches);
      if (!own && files !== 'all' && (note.local || !concerns)) return [];
      const since = own || note.local ? undefined : source.closed.get(note.step)?.mark;
      const about = named.length > 0 ? named : (source.steps.find(({ key }) => key === note.step)?.files ?? []);
      const changed = since ? facts.changedSince(since).filter((path) => about.includes(path)) : [];
      return [changed.length > 0 ? `${note.text} (may be stale: ${fewOf(changed)} changed since)` : note.text];
    }),
  );
  return unique(lines).slice(files === 'all' ? 0 : -LATEST);
}
