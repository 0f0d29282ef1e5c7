import { resolve } from 'node:path';
import { markOf } from '../../../core/checks/check-record';
import { type CurrentStep, currentStep } from '../../../core/run/facts';
import { entriesOf, isLive, lastOf, type Run } from '../../../core/run/fold';
import { sourceOf } from '../../../core/run/source';
import { viewOf } from '../../../core/run/view';
import { compact } from '../../../lib/list';
import { Refusal, UsageError } from '../../../lib/problem';
import { count } from '../../../lib/text/excerpt';
import type { Call, Command, Outcome } from '../../../system/cli/command';
import { requireRepo, requireStep, stepOutcome } from '../../../system/cli/run-access';
import { interruptible } from '../../../system/process/signals';
import { openWorkspace, type Workspace } from '../../../system/workspace/workspace';
import { stopRecords, whyStopped } from '../../unattended/progress';
import { agentFor } from '../io/agents';
import { carry, decisionText } from '../io/carry';
import { noteUsersEdits } from '../io/commit';
import { type Driver, openProgress, pawl, Stop } from '../io/driver';
import { callDue } from '../io/due-call';
import { whileDriving } from '../io/lock';
import { workThroughGoals } from '../io/open-order';

const AFTER_LIMIT = 'The run is paused. `pawl drive` goes on with fresh limits, once the user asks for it or types it.';

/** The plan's run, opened if it has none. With no plan: the caller's run, or the only one that is open here. */
async function runToDrive({ args: [plan], flag, option, runtime, workspace }: Call): Promise<Run> {
  const facts = workspace.facts();
  const own = facts.run();
  if (own && (option('run') || (!plan && isLive(own))))
    return (own.start.parent && facts.ofRun(own.start.parent).run()) || own;
  const paths = [facts.cwd, requireRepo(workspace).root].map((from) => facts.realPath(resolve(from, plan ?? '.')));
  const isMeant = ({ root, start }: Run): boolean =>
    !start.parent && (plan ? paths.includes(resolve(root, start.source.name)) : root === paths[1]);
  const [run, second] = facts.openRuns().filter(isMeant);
  if (second) throw new UsageError(`Several runs are open here: \`pawl drive --run ${run?.id}\`, or ${second.id}.`);
  if (run) return run;
  const built = own?.phase === 'complete' && isMeant(own) && !sourceOf(own, facts).amend?.(own, facts);
  if (own && (!plan || built)) return own;
  if (!plan) throw new UsageError('There is no run to drive. Name a plan: `pawl drive PLAN.md`.');
  if (!/[./\\]/.test(plan)) throw new UsageError(`${plan} is not a file. \`pawl drive\` takes a plan, or an open run.`);
  for (const role of ['implementer', 'reviewer'] as const) agentFor(role, workspace);
  const { json } = await pawl(workspace, runtime, ['start', plan], flag('parallel') ? { parallel: '' } : {});
  const started = 'run' in json ? workspace.facts().ofRun(String(json.run)).run() : undefined;
  if (!started) throw new UsageError(`No run was opened for ${plan}.`);
  return started;
}

/** Makes the run the driver's. Agents that an editor had out are no longer waited for. */
function takeOver(top: Workspace, run: Run, { runtime }: Call): void {
  const [left, bound] = [lastOf(run, 'driver-stopped'), lastOf(run, 'bound')];
  const since = left?.seq ?? 0;
  const untouched = (bound?.seq ?? 0) <= since && run.dispatches.every(({ seq }) => seq < since);
  if (untouched && top.facts().workRepo() && (left || (run.start.host === 'none' && run.start.source.kind === 'plan')))
    noteUsersEdits(top, left?.mark ?? run.start.base);
  top.bind(run.id);
  if (runtime.interactive && whyStopped(run)) top.record([{ type: 'renewed' }]);
}

async function dueReviews(driver: Driver): Promise<void> {
  const { top } = driver;
  let due: CurrentStep | undefined = requireStep(top);
  if (!due.need.review) throw new Refusal(`No review is due.\n${stepOutcome(top).text}`);
  for (let heard = -1; due?.need.review && due.run.verdicts.length > heard; due = currentStep(top.facts())) {
    heard = due.run.verdicts.length;
    await callDue(driver, top, due);
  }
}

function ending({ top, progress, signal }: Driver, stop?: Stop): Outcome {
  top.refresh();
  const position = top.facts().position();
  if (stop?.why === 'budget' && position) top.record(stopRecords(position, stop.message));
  if (position?.current && top.facts().workRepo())
    top.record([{ type: 'driver-stopped', mark: markOf(top.facts().snapshot()) }]);
  const { text } = stepOutcome(top);
  const view = viewOf(top.facts().position(), top.facts());
  const waiting = position ? entriesOf(position.run, 'parked').length : 0;
  const stopped = stop && view.step && { why: stop.why, text: decisionText(stop, top) };
  const lines = compact([
    stopped ? `${stopped.text}\n${stop.why === 'budget' ? AFTER_LIMIT : 'To go on: `pawl drive`.'}` : text,
    waiting > 0 && `${count(waiting, 'question')} parked for the user: \`pawl report --run ${view.run}\`.`,
    `Took ${progress.total()}.`,
  ]);
  const code = signal.aborted ? 130 : stopped || (!view.step && view.state !== 'complete') ? 1 : 0;
  return { code, json: { ...view, ...(stopped && { stopped }) }, text: lines.join('\n') };
}

export const drive: Command = {
  name: 'drive',
  effect: 'runs',
  printsStep: true,
  usage: '[PLAN]',
  summary:
    'Start or resume a run, and carry it on with agent programs and no coordinating model. Exit 0 at complete, 1 when it needs a decision.',
  options: {
    parallel: 'Build neighbouring tasks with separate files side by side, each in its own worktree.',
    review: 'Only make the reviews that are due now, and leave the rest of the run to the caller.',
  },
  async run(call) {
    const { workspace, runtime, flag } = call;
    if (runtime.env.PAWL_AGENT) throw new Refusal('Pawl is running this agent. Do your task and report.');
    const repo = requireRepo(workspace);
    const run = await runToDrive(call);
    const cwd = workspace.facts().ofRun(run.id).workRepo()?.root ?? repo.root;
    const top = openWorkspace({ ...workspace.place, cwd, runId: run.id });
    if (flag('parallel') && !run.start.modes.includes('parallel'))
      throw new Refusal('That run was opened without --parallel. Leave it out, or `pawl abandon` the run first.');
    return whileDriving(repo, run.id, () =>
      interruptible(async (signal) => {
        const driver = { top, runtime, signal, progress: openProgress(runtime) };
        try {
          if (flag('review')) await dueReviews(driver);
          else if (isLive(run)) {
            for (const role of ['implementer', 'reviewer'] as const) agentFor(role, top);
            takeOver(top, run, call);
            await carry(driver, top);
            if (top.facts().position()?.current) await workThroughGoals(driver);
          }
          return ending(driver);
        } catch (error) {
          if (error instanceof Stop) return ending(driver, error);
          throw error;
        }
      }),
    );
  },
};
