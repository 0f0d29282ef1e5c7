import { nobodyThere } from '../../../core/run/facts';
import { entriesOf } from '../../../core/run/fold';
import type { StepContext } from '../../../core/run/gate';
import { Refusal, UsageError } from '../../../lib/problem';
import type { Call, Outcome } from '../../../system/cli/command';
import { requireRepo, requireStep } from '../../../system/cli/run-access';
import type { Workspace } from '../../../system/workspace/workspace';
import { ghIn, linksAbove, type Pull, readPull } from '../io/pull';
import { patchOfPull } from '../io/verifier';
import { mergeGaps, permission, verdictFor } from '../merge-rules';
import { retarget } from '../readiness';
import { recordSeen, statusOutcome } from './status';

const METHODS = ['merge', 'squash', 'rebase'];

/** The open pull request that a command names, with its patch and the verdict on that. */
export function subjectOf({ args: [selector], runtime, workspace }: Call, read?: Pull) {
  const context = requireStep(workspace);
  const pull = read ?? readPull(ghIn(runtime), selector);
  if (pull.state !== 'OPEN') throw new Refusal(`#${pull.number} is ${pull.state.toLowerCase()}.`);
  const patch = patchOfPull(requireRepo(workspace), pull);
  const verdict = verdictFor(context.run, patch);
  return { context, pull, patch, verdict };
}

function park(workspace: Workspace, { run, step }: StepContext, { number, url }: Pull): string {
  const question = `May #${number} be merged? It is ready, and its verifier passed it: ${url}`;
  const options = [`Allow it: /pawl:grant merge ${number}`, 'Merge it yourself', 'Leave it'];
  if (!entriesOf(run, 'parked').some((parked) => parked.question === question))
    workspace.record([{ type: 'parked', step: step.key, question, options, fallback: 'Leave it' }]);
  return 'Nobody is there to ask, so it is parked for the user. Go on with the rest.';
}

export function merge(call: Call): Outcome {
  const { args, option, runtime, workspace } = call;
  const method = option('method')?.toLowerCase();
  if (method && !METHODS.includes(method)) throw new UsageError(`--method is one of ${METHODS.join(', ')}.`);
  if (args.length > 1) throw new UsageError('Merge one pull request at a time, the lowest first.');
  const gh = ghIn(runtime);
  const found = readPull(gh, args[0]);
  if (found.state === 'MERGED') return statusOutcome(workspace, [found]);
  const { context, pull, patch, verdict } = subjectOf(call, found);
  const { number, url } = pull;
  const { missing, onlyTheGrant } = mergeGaps(context.run, pull, verdict);
  if (missing.length > 0 || !verdict) {
    recordSeen(workspace, [pull], patch.id);
    if (onlyTheGrant && nobodyThere(context.facts)) missing.push(park(workspace, context, pull));
    const text = [`#${number} was not merged.`, ...missing].join('\n');
    return { code: 1, json: { number, merged: false, missing }, text };
  }
  // Read first: GitHub moves these to another base if the merge deletes the branch.
  const above = linksAbove(gh, pull);
  // GitHub refuses if the head has moved since it was judged here.
  gh(['pr', 'merge', url, `--${method ?? pull.mergeMethod}`, '--match-head-commit', patch.head]);
  const via = permission(context.run, 'merge', pull) ?? 'grant';
  workspace.record([{ type: 'pr-merging', pr: number, head: patch.head, verifier: verdict.by, via }]);
  const after = readPull(gh, url);
  const commit = after.mergeCommit?.oid ?? '';
  const merged = after.state === 'MERGED';
  recordSeen(workspace, [after], patch.id);
  if (!merged) {
    const text = `GitHub took the request, and #${number} is not merged yet${after.queued ? ': it is in the merge queue' : ''}. \`pawl pr watch ${number}\` waits for it.`;
    return { code: 1, json: { number, merged, missing: [text] }, text };
  }
  const next = above.map(
    (link) => `\nNext: \`${retarget(link, pull.baseRefName)}\`, then \`pawl pr watch ${link.number}\`.`,
  );
  return { json: { number, merged, commit }, text: `Merged #${number} as ${commit.slice(0, 7)}.${next.join('')}` };
}
