import type { RunRecord } from '../../../core/ledger/schema';
import { activeRun } from '../../../core/run/facts';
import { entriesOf, openStepKey, type Run } from '../../../core/run/fold';
import { stepText } from '../../../core/run/view';
import { compact } from '../../../lib/list';
import { asData, clip, count, oneLine } from '../../../lib/text/excerpt';
import { redact } from '../../../lib/text/redact';
import type { Outcome } from '../../../system/cli/command';
import type { Workspace } from '../../../system/workspace/workspace';
import type { Thread } from '../gh-schema';
import type { Pull } from '../io/pull';
import { type CheckResult, readinessOf } from '../readiness';
import { pullsSeen, verdictOnSeen, verdictText } from '../verdicts';

const SHOWN_THREADS = 15;

/** The records of a merge that Pawl asked for, once GitHub has made it. */
function landed(run: Run, step: string, { number: pr, state, headRefOid, mergeCommit }: Pull): RunRecord[] {
  const asked = entriesOf(run, 'pr-merging').findLast((each) => each.pr === pr && each.head === headRefOid);
  if (!asked || state !== 'MERGED' || entriesOf(run, 'pr-merged').some((each) => each.pr === pr)) return [];
  const { head, verifier, via } = asked;
  return [
    { type: 'permitted', step, action: 'merge', target: String(pr), command: `pawl pr merge ${pr}`, via },
    { type: 'pr-merged', step, pr, head, commit: mergeCommit?.oid ?? '', verifier },
  ];
}

/** Puts what GitHub showed on the open run's record, where gates and the report can read it without the network. */
export function recordSeen(workspace: Workspace, pulls: readonly Pull[], patch?: string): void {
  const run = activeRun(workspace.facts());
  if (!run) return;
  const step = openStepKey(run);
  const before = new Map(pullsSeen(run).map((seen) => [seen.pr, seen]));
  const records = pulls.flatMap((pull): RunRecord[] => {
    const { state, blockers } = readinessOf(pull);
    const { number: pr, url, headRefName: branch, headRefOid: head } = pull;
    const last = before.get(pr)?.head === head ? before.get(pr) : undefined;
    const known = patch ?? last?.patch;
    const same = last?.state === state && last.blockers.join() === blockers.join() && last.patch === known;
    const stackedOn = pull.below?.state === 'OPEN' ? pull.below.number : undefined;
    return same ? [] : [{ type: 'pr-seen', step, pr, url, branch, head, state, blockers, patch: known, stackedOn }];
  });
  workspace.record([...pulls.flatMap((pull) => landed(run, step, pull)), ...records]);
}

/** Runs a command, and adds the run's next step to its text if the command closed one. */
export async function withNextStep(workspace: Workspace, command: () => Outcome | Promise<Outcome>): Promise<Outcome> {
  const closedBefore = activeRun(workspace.facts())?.closed.size;
  const outcome = await command();
  if (closedBefore === undefined) return outcome;
  workspace.settle();
  const facts = workspace.facts();
  if (facts.run()?.closed.size === closedBefore) return outcome;
  const next = stepText(facts);
  return { ...outcome, text: `${outcome.text}\n${outcome.verbatim ? facts.host.localise(next) : next}` };
}

function threadLines({ id, path, line, isOutdated, comments: { nodes, totalCount } }: Thread): string[] {
  const shown = nodes.length > 3 ? [...nodes.slice(0, 1), ...nodes.slice(-2)] : nodes;
  const more = totalCount > shown.length ? `, ${totalCount} comments` : '';
  return [
    `Thread ${id} at ${oneLine(path, 200)}${line ? `:${line}` : ''}${isOutdated ? ', outdated' : ''}${more}`,
    ...shown.map(({ author, body }) => `  ${oneLine(author?.login ?? 'ghost')}: ${oneLine(body, 500)}`),
  ];
}

const failedLine = ({ name, url, optional }: CheckResult): string =>
  `Failed${optional ? ', but not required' : ''}: ${oneLine(name)} ${oneLine(url, 300)}`;

/** Titles, comments and the names of checks are written by other people. */
function details(pull: Pull): string[] {
  const failed = readinessOf(pull).checks.filter(({ result }) => result === 'failed');
  const hidden = pull.openThreads.length - SHOWN_THREADS;
  const lines = [
    `#${pull.number} ${oneLine(pull.title)} (${oneLine(pull.headRefName)} into ${oneLine(pull.baseRefName)})`,
    ...failed.slice(0, 10).map(failedLine),
    ...pull.openThreads.slice(0, SHOWN_THREADS).flatMap(threadLines),
  ];
  const more = hidden > 0 && `${count(hidden, 'more thread')}: \`--json\` has all.`;
  return compact([asData(lines.join('\n'), 12_000), more]);
}

function threadJson({ id, path, line, isOutdated: outdated, comments: { nodes, totalCount } }: Thread): object {
  const comments = nodes.map(({ author, body, url }) => ({
    author: author?.login,
    body: clip(redact(body), 4000),
    url,
  }));
  return { id, path, line, outdated, totalComments: totalCount, comments };
}

/** A line for each pull request, and the details of the lowest that is still open. */
export function statusOutcome(workspace: Workspace, pulls: readonly Pull[]): Outcome {
  recordSeen(workspace, pulls);
  const run = activeRun(workspace.facts());
  const rows = pulls.map((pull) => {
    const { number, url, headRefOid: head, headRefName: branch, baseRefName: base } = pull;
    const lastSeen = run && pullsSeen(run).find(({ pr }) => pr === number);
    const verdict = lastSeen && verdictOnSeen(run, lastSeen);
    const readiness = readinessOf(pull);
    const about = {
      number,
      url,
      title: oneLine(pull.title, 300),
      head,
      branch,
      base,
      ready: readiness.state === 'ready',
    };
    return {
      ...about,
      ...readiness,
      threads: pull.openThreads.map(threadJson),
      verdict: verdict ? verdictText(verdict) : null,
    };
  });
  const lines = rows.map(({ number, state, head, blockers, verdict, url }) => {
    const where = `#${number} ${state} at ${head.slice(0, 7)}${blockers.length > 0 ? `: ${blockers.join('; ')}` : ''}`;
    return compact([where, verdict && `verifier: ${verdict}`, url]).join(' · ');
  });
  const lowest = pulls.find(({ state }) => state === 'OPEN') ?? pulls[0];
  const row = rows.find(({ number }) => number === lowest?.number);
  return {
    code: row?.state === 'ready' || row?.state === 'merged' ? 0 : 1,
    json: { ...row, ...(rows.length > 1 && { stack: rows }) },
    text: [...lines, ...(lowest ? details(lowest) : [])].join('\n'),
    verbatim: true,
  };
}
