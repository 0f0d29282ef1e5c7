import { redact } from '../../lib/text/redact';
import type { RunRecord, SessionRecord } from '../ledger/schema';
import { type Mark, type Repo, type Written, wasMoving } from '../run/code';
import { activeRun, type Facts } from '../run/facts';
import { entriesOf, type Run } from '../run/fold';
import { firstOpenStep } from '../run/steps';

export interface CheckResult {
  readonly repo: Repo;
  readonly keys: readonly string[];
  readonly typed?: string | undefined;
  readonly exit: number;
  readonly output: string;
  /** The code just before the check. Without it, whatever the check wrote counts as a change. */
  readonly before: Mark | undefined;
}

const TAIL_CHARS = 600;

export const outputTail = (output: string): string =>
  redact(output.slice(-20 * TAIL_CHARS))
    // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with ESC
    .replace(/\u001b\[[\d;]*[A-Za-z]/g, '')
    .trim()
    .slice(-TAIL_CHARS);

export const markOf = ({ head, tree, dirty }: Mark): Mark => ({ head, tree, dirty });

/** The untracked files that the session's and the run's checks wrote in a checkout. */
export function writtenByChecks(facts: Facts, { root }: Repo): Written[] {
  const run = facts.run();
  const own =
    run?.root === root
      ? [{ at: run.start.at, wrote: run.start.byproducts }, ...entriesOf(run, 'check').filter(({ wrote }) => wrote)]
      : [];
  return [...facts.sessionLog('checked').filter((checked) => checked.root === root), ...own].map(
    ({ wrote = [], at }) => ({ paths: wrote, at }),
  );
}

/** The records of a finished check, whether the host's event showed it or `pawl verify` ran it. */
export function checkRecords(facts: Facts, result: CheckResult): { run: RunRecord[]; session: SessionRecord[] } {
  const { repo, exit, before } = result;
  const keys = [...new Set(result.keys)];
  const touched = new Set(before ? facts.changedSince(before, repo) : []);
  // With no look before it, the check is taken to have written what it wrote on earlier runs.
  const suspects = before ? touched : new Set(writtenByChecks(facts, repo).flatMap(({ paths }) => paths));
  const edited = new Set(facts.sessionLog('edited').flatMap(({ root, path }) => (root === repo.root ? [path] : [])));
  const wrote = facts.snapshot(repo).untracked.filter((path) => suspects.has(path) && !edited.has(path));
  const mark = markOf(facts.snapshot(repo, wrote));
  const session: SessionRecord[] = [{ type: 'checked', root: repo.root, keys, exit, mark, wrote }];
  const run = activeRun(facts);
  if (run?.root !== repo.root) return { run: [], session };
  // Asked for once more, not for ever: some checks rewrite a tracked file on every run.
  const previous = entriesOf(run, 'check').findLast((check) => check.keys[0] === keys[0]);
  const rewrote =
    touched.size > wrote.length &&
    !(previous?.rewrote && before && (previous.tree === before.tree || wasMoving(before)));
  // The step as the ledger has it: asking for the position would judge the check's by-products as changes.
  const step = firstOpenStep(run)?.key ?? '';
  const record: RunRecord = {
    type: 'check',
    step,
    keys,
    exit,
    tail: outputTail(result.output),
    tree: mark.tree,
    ...(wrote.length > 0 && { wrote }),
    ...(rewrote && { rewrote }),
    ...(result.typed && result.typed !== keys[0] && { typed: result.typed }),
  };
  return { run: [record], session };
}

/** Whether this very event recorded a check, and so has paid for a look at the tree already. */
export const justChecked = (run: Run, { now }: Facts): boolean =>
  Date.parse(entriesOf(run, 'check').at(-1)?.at ?? '') >= now;
