import type { RunEntry } from '../../core/ledger/schema';
import { compact, uniqueBy } from '../../lib/list';
import { count, fewOf } from '../../lib/text/excerpt';
import { shellWord } from '../../lib/text/quote';
import type { GhCheck } from './gh-schema';
import type { Pull } from './io/pull';

export interface CheckResult {
  readonly name: string;
  readonly result: 'passed' | 'failed' | 'pending' | 'skipped';
  readonly url: string;
  /** The branch's rules require other checks, and not this one. */
  readonly optional?: true;
}

export interface Readiness {
  /** `waiting` may clear with time, and `blocked` needs someone to act. */
  readonly state: RunEntry<'pr-seen'>['state'];
  /** In the order to work on them. */
  readonly blockers: string[];
  readonly checks: readonly CheckResult[];
}

function resultOf({ state, status, conclusion }: GhCheck): CheckResult['result'] {
  const word = state || (status === 'COMPLETED' ? conclusion : 'PENDING');
  if (word === 'SUCCESS') return 'passed';
  if (word === 'SKIPPED' || word === 'NEUTRAL') return 'skipped';
  return word === 'PENDING' || word === 'EXPECTED' ? 'pending' : 'failed';
}

/** GitHub lists a check once per run of it. The latest counts, and one that has not started is the latest. */
function latestChecks({ statusCheckRollup, required, mergeStateStatus }: Pull): CheckResult[] {
  // Where no check is required, all of them count. GitHub says UNSTABLE when only optional ones have not passed.
  const someRequired = [...(required?.values() ?? [])].includes(true);
  const isOptional = ({ name, context }: GhCheck): boolean => {
    const known = required?.get(name || context || '');
    return known === undefined
      ? mergeStateStatus === 'UNSTABLE' && (someRequired || !required?.size)
      : someRequired && !known;
  };
  const nameOf = ({ workflowName, name, context }: GhCheck): string =>
    compact([workflowName, name || context]).join(' / ');
  const began = (check: GhCheck): string => (resultOf(check) === 'pending' ? '~' : (check.startedAt ?? ''));
  const failedLast = (check: GhCheck): number => Number(resultOf(check) === 'failed');
  const ordered = (statusCheckRollup ?? []).toSorted((a, b) =>
    began(a) === began(b) ? failedLast(a) - failedLast(b) : began(a) < began(b) ? -1 : 1,
  );
  return uniqueBy(ordered, nameOf).map((check) => ({
    name: nameOf(check),
    result: resultOf(check),
    url: check.detailsUrl || check.targetUrl || '',
    ...(isOptional(check) && { optional: true }),
  }));
}

export function homeOf(url: string): { host: string; owner: string; name: string } {
  const [, , host = '', owner = '', name = ''] = url.split('/');
  return { host, owner, name };
}

/** Not `gh pr edit`, which fails before gh 2.82.1 because it asks for a field that GitHub has removed. */
export function retarget({ url, number }: Pick<Pull, 'url' | 'number'>, base: string): string {
  const { host, owner, name } = homeOf(url);
  const where = host === 'github.com' ? '' : ` --hostname ${shellWord(host)}`;
  return `gh api${where} -X PATCH ${shellWord(`repos/${owner}/${name}/pulls/${number}`)} -f ${shellWord(`base=${base}`)} --silent`;
}

function stackBlocker(pull: Pull): string | undefined {
  const { below } = pull;
  if (!below) return undefined;
  if (below.state === 'OPEN') return `stacked on #${below.number}, which lands first`;
  return `its base is the branch of #${below.number}, which is ${below.state.toLowerCase()}: \`${retarget(pull, below.baseRefName)}\``;
}

/** Ready takes positive evidence: whatever GitHub leaves open, or says in a word not known here, is not ready. */
export function readinessOf(pull: Pull): Readiness {
  const checks = latestChecks(pull);
  if (pull.state === 'MERGED') return { state: 'merged', blockers: [], checks };
  if (pull.state !== 'OPEN') return { state: 'closed', blockers: ['closed without a merge'], checks };
  if (pull.queued) return { state: 'waiting', blockers: ['in the merge queue'], checks };
  const counted = checks.filter(({ optional, result }) => !optional || result === 'passed');
  const named = (wanted: CheckResult['result']): string[] =>
    counted.flatMap(({ name, result }) => (result === wanted ? [name] : []));
  const [failed, pending] = [named('failed'), named('pending')];
  const { mergeable, mergeStateStatus: status, reviewDecision, openThreads } = pull;
  const conflicts = mergeable === 'CONFLICTING' || status === 'DIRTY';
  const work = compact([
    conflicts && 'conflicts with its base',
    openThreads.length > 0 && count(openThreads.length, 'open review thread'),
    reviewDecision === 'CHANGES_REQUESTED' && 'a reviewer requested changes',
    failed.length > 0 && `checks failed: ${fewOf(failed)}`,
    status === 'BEHIND' && 'behind its base, which must be merged in first',
    (pull.isDraft || status === 'DRAFT') && 'a draft',
    stackBlocker(pull),
  ]);
  const waits = compact([
    pending.length > 0 && `checks pending: ${fewOf(pending)}`,
    counted.length === 0 &&
      (checks.length > 0 ? 'no check has passed on this head' : 'no checks have run on this head'),
    counted.length > 0 && named('skipped').length === counted.length && 'every check was skipped',
    !conflicts &&
      (mergeable !== 'MERGEABLE' || status === 'UNKNOWN') &&
      'GitHub has not yet worked out whether it merges',
  ]);
  const allowed =
    status === 'CLEAN' || status === 'HAS_HOOKS' || (status === 'UNSTABLE' && counted.length < checks.length);
  const unexplained = work.length + waits.length === 0 && !allowed;
  const others = compact([
    reviewDecision === 'REVIEW_REQUIRED'
      ? 'needs an approving review on GitHub'
      : unexplained && `GitHub holds it as ${status}: a branch rule or a required check is not met`,
  ]);
  const state = work.length > 0 ? 'blocked' : waits.length > 0 ? 'waiting' : others.length > 0 ? 'blocked' : 'ready';
  return { state, blockers: [...work, ...waits, ...others], checks };
}
