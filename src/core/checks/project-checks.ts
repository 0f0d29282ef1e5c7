import { uniqueBy } from '../../lib/list';
import { pathWithin } from '../../lib/text/paths';
import type { RunRecord, SessionEntry } from '../ledger/schema';
import type { Repo } from '../run/code';
import { type Facts, nobodyThere } from '../run/facts';
import { lastOf, type Run } from '../run/fold';
import type { NamedCheck } from './records';

export type { NamedCheck };

declare module '../run/facts' {
  interface Probes {
    /** The checks for a change, as the files and settings have them now. With no paths, those of the project at `from`. */
    findChecks: (repo: Repo, from: string, changed: readonly string[]) => readonly NamedCheck[];
    /** Those of the files that a compiler made, in a project that has a build. */
    compiledAmong: (repo: Repo, paths: readonly string[]) => readonly string[];
    /** The latest results of `pawl check` and `pawl verify` in a checkout, whichever session ran them. */
    keptResults: (repo: Repo) => readonly SessionEntry<'check'>[];
  }
}

/** A folder as checks name it: from the top of the checkout. */
export const folderIn = (repo: Repo, dir: string): string => pathWithin(repo.root, dir) || '.';

export const fromSettings = (check: NamedCheck | undefined): boolean => check?.source.startsWith('settings') === true;

/** The checks that the run began with, or that the user has approved since. */
export const chosenChecks = (run: Run): readonly NamedCheck[] => lastOf(run, 'checks-chosen')?.checks ?? [];

const projectFolder = (run: Run): string => lastOf(run, 'checks-chosen')?.from ?? '.';

function found(run: Run, facts: Facts, changed: readonly string[] = []): readonly NamedCheck[] {
  const repo = facts.workRepo();
  return repo ? facts.probe.findChecks(repo, projectFolder(run), changed) : [];
}

interface Correction {
  readonly was?: NamedCheck | undefined;
  readonly now?: NamedCheck | undefined;
}

/** Where the files and settings no longer say what was chosen. A further check that the files name is no correction. */
export function corrections(run: Run, facts: Facts): Correction[] {
  if (!facts.workRepo()) return [];
  const [chosen, all] = [chosenChecks(run), found(run, facts)];
  const hadTests = chosen.some(({ kind }) => kind === 'test') || !lastOf(run, 'checks-chosen');
  const first = hadTests ? [] : all.filter((now) => now.kind === 'test' && fromSettings(now)).map((now) => ({ now }));
  const among = (checks: readonly NamedCheck[], check: NamedCheck): boolean =>
    checks.some(({ key }) => key === check.key);
  const replaced = chosen
    .filter((was) => !among(all, was))
    .map((was) => ({ was, now: all.find((now) => now.name === was.name && !among(chosen, now)) }));
  return [...replaced, ...first];
}

export const isBySettings = ({ was, now }: Correction): boolean => fromSettings(was) || fromSettings(now);

/** The project's checks for the run's change. A chosen check keeps its command until the user approves another. */
export function projectChecks(run: Run, facts: Facts): NamedCheck[] {
  // With nobody to ask, a correction in the settings is followed, and the run says so in a caveat.
  const kept = corrections(run, facts).filter((each) => !(isBySettings(each) && nobodyThere(facts)));
  const touched = found(run, facts, facts.changedSince(run.start.base));
  const checks = touched.map((check) => kept.find(({ now }) => now?.key === check.key)?.was ?? check);
  return uniqueBy([...checks, ...kept.flatMap(({ was, now }) => (now ? [] : (was ?? [])))], ({ key }) => key);
}

/** What the user's approval of the checks as they now stand records. Nothing, if none has changed. */
export function checkApproval({ run, facts }: { run: Run; facts: Facts }): RunRecord[] {
  const [chosen, checks] = [chosenChecks(run), [...found(run, facts)]];
  const jobsNow = (key: string): string => JSON.stringify(checks.find((check) => check.key === key)?.jobs);
  const changed =
    corrections(run, facts).length > 0 ||
    chosen.some(({ key, jobs, narrowed }) => narrowed || (jobs.length > 0 && JSON.stringify(jobs) !== jobsNow(key)));
  return changed ? [{ type: 'checks-chosen', from: projectFolder(run), checks, approved: true }] : [];
}
