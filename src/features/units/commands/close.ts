import { dispatchLine } from '../../../core/agents/dispatch';
import type { StepContext } from '../../../core/run/gate';
import { Refusal, UsageError } from '../../../lib/problem/errors';
import { fewOf } from '../../../lib/text/excerpt';
import type { Call, Outcome } from '../../../system/cli/command';
import { requireRepo } from '../../../system/cli/run-access';
import { isAncestor } from '../../../system/git/changes';
import { listWorktrees, uncommittedPaths } from '../../../system/git/worktrees';
import { patchBetween } from '../../pull-requests/io/patch';
import { briefVerifier } from '../../pull-requests/io/verifier';
import { verdictFor } from '../../pull-requests/merge-rules';
import { patchVerdicts, verdictText } from '../../pull-requests/verdicts';
import { briefDocument } from '../brief';
import { branchTips, verdictAt } from '../io/unit-state';
import type { Unit } from '../units';
import { type Action, namedUnit, rest } from './action';

/** A unit's committed work and the verdict on it. There is no head where it has made no commit. */
function workOf({ workspace }: Call, { run, facts }: StepContext, { name, branch, from }: Unit) {
  const repo = facts.workRepo() ?? requireRepo(workspace);
  const tree = listWorktrees(repo).find((each) => each.branch === branch && !each.prunable);
  const tip = branchTips(repo).get(branch)?.head;
  const head = tip === from ? undefined : tip;
  const loose = tree && !head ? uncommittedPaths(tree.root) : [];
  if (loose.length > 0)
    throw new Refusal(
      `${name} has committed nothing, and left ${fewOf(loose)}. \`pawl unit send ${name}\` to have it finished.`,
    );
  if (!head) return {};
  const exact = verdictAt(patchVerdicts(run), head);
  if (exact) return { head, verdict: exact };
  const patch = patchBetween(repo, run.branch ?? 'HEAD', isAncestor(repo, head, 'HEAD') ? from : 'HEAD', head);
  return { head, patch, verdict: verdictFor(run, patch) };
}

export const verify: Action = (call, context) => {
  const unit = namedUnit(call, context);
  const { name, brief, branch } = unit;
  const { patch, verdict } = workOf(call, context, unit);
  if (verdict) {
    const next = verdict.pass ? `\`pawl unit done ${name}\`` : `\`pawl unit send ${name}\``;
    return {
      code: verdict.pass ? 0 : 1,
      json: { name, pass: verdict.pass },
      text: `${name} has a verdict on this patch: ${verdictText(verdict)}. Next: ${next}.`,
    };
  }
  if (!patch)
    throw new Refusal(
      `There is no commit on ${branch} to verify. If the unit needed none, \`pawl unit done ${name}\`.`,
    );
  const subject = { name, verdictCommand: `pawl unit verdict ${name}`, claim: briefDocument(name, brief, '') };
  const dispatch = briefVerifier(call.workspace, context, subject, patch);
  return { json: { name, head: patch.head, dispatch }, text: dispatchLine(dispatch, context.facts), verbatim: true };
};

function close(call: Call, context: StepContext, how: 'done' | 'dropped', note: string): Outcome {
  const { name, closed } = namedUnit(call, context);
  if (closed?.how === 'done') throw new Refusal(`${name} is done already. \`pawl unit\` lists the open ones.`);
  call.workspace.record([{ type: 'unit-closed', step: context.step.key, name, how, note }]);
  return { json: { name, state: how }, text: `${name} is ${how}.` };
}

export const done: Action = (call, context) => {
  const unit = namedUnit(call, context);
  const { name, state, report } = unit;
  const { head, verdict } = workOf(call, context, unit);
  if (head && !verdict)
    throw new Refusal(`Nobody but its owner has passed ${head.slice(0, 7)}. Run \`pawl unit verify ${name}\`.`);
  if (verdict?.pass === false)
    throw new Refusal(`Its verifier failed this patch. \`pawl unit send ${name}\` hands out the findings.`);
  const delivered = context.facts.host.can.showAgentResults
    ? report?.text && !/BLOCKED|NEEDS_CONTEXT/.test(report.status ?? '')
    : rest(call);
  if (!head && !delivered)
    throw new Refusal(
      `${name} is ${state}, with no commit and no result. Wait, \`pawl unit done ${name} "RESULT"\` once it has one, or \`pawl unit drop ${name} "REASON"\`.`,
    );
  return close(call, context, 'done', rest(call) || (head ? `at ${head.slice(0, 7)}` : 'no commits'));
};

export const drop: Action = (call, context) => {
  if (!rest(call)) throw new UsageError('Say why: `pawl unit drop NAME "REASON"`.');
  return close(call, context, 'dropped', rest(call));
};
