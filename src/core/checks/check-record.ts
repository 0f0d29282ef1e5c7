import { stripVTControlCharacters } from 'node:util';
import { unique } from '../../lib/list';
import { redact } from '../../lib/text/redact';
import type { RunRecord, SessionRecord } from '../ledger/schema';
import { type Mark, type Repo, type Written, wasMoving } from '../run/code';
import type { Facts } from '../run/facts';
import { firstOpenStep } from '../run/fold';
import { type CheckResult, isPass, isSameTest, ownKey, resultsIn, resultsOf, runIn } from './results';

const TAIL_CHARS = 600;

export const outputTail = (output: string): string =>
  stripVTControlCharacters(redact(output.slice(-20 * TAIL_CHARS)))
    .trim()
    .slice(-TAIL_CHARS);

export const markOf = ({ head, tree, dirty }: Mark): Mark => ({ head, tree, dirty });

/** The untracked files that the session's and the run's checks wrote in a checkout. */
export function writtenByChecks(facts: Facts, repo: Repo): Written[] {
  const run = facts.run();
  const own =
    run?.root === repo.root
      ? [{ at: run.start.at, wrote: run.start.byproducts }, ...resultsOf(run).filter(({ wrote }) => wrote)]
      : [];
  return [...resultsIn(facts, repo), ...own].map(({ wrote = [], at }) => ({ paths: wrote, at }));
}

/** A result before it is tied to the code. */
export type Finding = Omit<CheckResult, 'tree' | 'wrote' | 'rewrote' | 'flaky'>;

export interface Finished {
  readonly repo: Repo;
  readonly findings: readonly Finding[];
  /** The code just before the check. Without it, whatever the check wrote counts as a change. */
  readonly before: Mark | undefined;
  /** Something after the check may have changed the code, so the findings are of `before`. */
  readonly thenChanged?: boolean;
}

/** A record leaves out an empty list. */
export const unlessEmpty = (list: string[]): string[] | undefined => (list.length > 0 ? list : undefined);

const failedCount = ({ tests, exit }: Finding): number => tests?.failed || Number(exit !== 0);
/** A failure that an install or a build cures says nothing of the test. */
export const NOT_SET_UP =
  /cannot find (module|package)|no module named|: (command )?not found|no such file|ECONNREFUSED/i;

/** What failed earlier on the same code and does not now. */
function flakyAmong(finding: Finding, earlier: readonly CheckResult[]): string[] {
  if (finding.kind === 'quick' || finding.kind === 'search' || !isPass(finding)) return [];
  return earlier
    .filter((each) => each.outcome === 'failed' && each.kind !== 'quick' && finding.keys.includes(ownKey(each)))
    .filter((each) => failedCount(each) > failedCount(finding) && !each.notSetUp)
    .flatMap(
      ({ failures, name }) =>
        failures?.filter((each) => !finding.failures?.some((now) => isSameTest(now, each))) ?? name,
    );
}

/** The records of checks that have finished, whether a host's event showed them or Pawl ran them. */
export function checkRecords(facts: Facts, finished: Finished) {
  const { repo, before, findings } = finished;
  const ofBefore = finished.thenChanged ? before : undefined;
  const touched = new Set(before && !ofBefore ? facts.changedSince(before, repo) : []);
  // With no look before it, the check is taken to have written what it wrote on earlier runs.
  const suspects = before ? touched : new Set(writtenByChecks(facts, repo).flatMap(({ paths }) => paths));
  const edited = new Set(facts.sessionLog('edited').flatMap(({ root, path }) => (root === repo.root ? [path] : [])));
  const { untracked } = facts.snapshot(repo);
  const made = untracked.filter((path) => suspects.has(path) && !edited.has(path));
  const run = runIn(repo, facts);
  // What the run's builds compiled is no part of its change, whichever command made it.
  const loose = run && !ofBefore ? untracked.filter((path) => !(path in run.start.base.dirty)) : [];
  const wrote = unique([...made, ...facts.probe.compiledAmong(repo, loose)]);
  const mark = markOf(ofBefore ?? facts.snapshot(repo, wrote));
  const earlier: readonly CheckResult[] = [...resultsIn(facts, repo), ...(run ? resultsOf(run) : [])];
  const results = findings.map((finding): CheckResult => {
    // Asked for once more, not for ever: some checks rewrite a tracked file on every run.
    const previous = earlier.findLast(({ keys }) => keys[0] === finding.keys[0]);
    const always = previous?.rewrote && before && (previous.tree === before.tree || wasMoving(before));
    const rewrote = touched.size > made.length && (!always || [...touched].some((path) => edited.has(path)));
    const sameCode = earlier.filter(({ tree, rewrote }) => tree === mark.tree && !rewrote);
    // A flaky test may also fail without the change, by chance.
    const again = finding.old?.filter((id) => earlier.some(({ flaky }) => flaky?.includes(id))) ?? [];
    const flaky = unique([...flakyAmong(finding, sameCode), ...again]);
    return {
      ...finding,
      tree: mark.tree,
      wrote: unlessEmpty(wrote),
      rewrote: rewrote || undefined,
      flaky: unlessEmpty(flaky),
    };
  });
  // The step as the ledger has it: asking for the position would judge the check's by-products as changes.
  const step = (run && firstOpenStep(run)?.key) ?? '';
  return {
    results,
    run: run ? results.map((result): RunRecord => ({ type: 'check', step, ...result })) : [],
    session: results.map((result) => ({ type: 'check', root: repo.root, mark, ...result }) satisfies SessionRecord),
  };
}
