import { folderIn, fromSettings, type NamedCheck } from '../../../core/checks/project-checks';
import type { RunRecord } from '../../../core/ledger/schema';
import type { Repo } from '../../../core/run/code';
import { oneLine } from '../../../lib/text/excerpt';
import { tryGit } from '../../../system/git/git';
import type { GatheredFacts } from '../../../system/workspace/gather-facts';
import { covers, selectsTests } from '../lines/covers';
import { storedJobs } from '../lines/jobs';
import { checkList } from '../listing';
import { namedChecks } from './probes';

const SETTINGS = '.pawl/config.yaml';

/** Settings that run less than the project's own check count as the user's once they are committed or approved. */
function narrowing(set: readonly NamedCheck[], from: string, repo: Repo, facts: GatheredFacts): string | undefined {
  const jobsOf = (checks: readonly NamedCheck[]) => storedJobs(checks, repo.root);
  const { testCommand, checks } = facts.settings();
  const own = testCommand || checks ? namedChecks(repo, { from, changed: [], settings: {} }, facts) : [];
  const lost = own.find(
    (check) => !set.some(({ key }) => key === check.key) && !covers(jobsOf(set), jobsOf([check]), facts),
  );
  if (!lost) return undefined;
  const byAgent = facts.sessionLog('checks-touched').some(({ variable }) => !variable);
  const uncommitted = () => tryGit(repo.root, ['status', '--porcelain', '--ignored', '--', SETTINGS]).out !== '';
  return byAgent || (jobsOf(set.filter(fromSettings)).some(selectsTests) && uncommitted())
    ? `The settings replaced \`${oneLine(lost.key, 80)}\` before the run, with no approval.`
    : undefined;
}

/** What `pawl start` records of the project's checks, and prints. */
export function checksAtStart(facts: GatheredFacts, repo: Repo) {
  const from = folderIn(repo, facts.cwd);
  const found = facts.probe.findChecks(repo, from, []);
  const narrowed = narrowing(found, from, repo, facts);
  const checks = found.map((check, n) => (n === 0 && narrowed ? { ...check, narrowed } : check));
  const approve = narrowed ? ['If the user wants these checks, `pawl approve` asks them, and lifts the caveat.'] : [];
  const records: RunRecord[] = [{ type: 'checks-chosen', from, checks }];
  return { records, lines: [...checkList(checks), ...approve], test: checks.find(({ kind }) => kind === 'test') };
}
