import { justChecked } from '../../core/checks/results';
import { deny, reaction } from '../../core/events/reaction';
import { pawlCalls, placedCommands } from '../../core/events/shell-calls';
import { activeRun, type Facts } from '../../core/run/facts';
import { isTaskPlan, type Run } from '../../core/run/fold';
import { digest } from '../../lib/text/digest';
import { fewOf, oneLine } from '../../lib/text/excerpt';
import { failureAdvice } from './failures';
import { unloggedChanges } from './phase-gate';
import { recap, recapOfFiles } from './recap';
import { besidePlan, FINDINGS_FILE } from './task-plan';

/** The session's task plan while it is open. */
function activeTaskPlan(facts: Facts): Run | undefined {
  const run = facts.run();
  return run?.phase === 'open' && isTaskPlan(run) ? run : undefined;
}

/** The session's open task plan, while another run that was started inside it is the session's run. */
function outerTaskPlan(facts: Facts): Run | undefined {
  const inner = facts.repo && activeRun(facts);
  if (!inner || isTaskPlan(inner)) return undefined;
  const plans = facts.openRuns().filter((run) => isTaskPlan(run) && run.phase === 'open');
  return plans.findLast(({ session, root }) => session === facts.session && root === inner.root);
}

/** Each file is logged once in a phase, whenever the tree is looked at anyway. That sees `sed` and heredocs too. */
const logChangedFiles = reaction('tell', ['after-shell', 'stop'], (event, facts) => {
  const recorded = activeTaskPlan(facts);
  const position = recorded && (event.kind === 'stop' || justChecked(recorded, facts)) ? facts.position() : undefined;
  const step = position?.current?.unmet.length ? position.current.step : undefined;
  return position && step && { run: unloggedChanges({ run: position.run, step, facts }) };
});

/** Pages and images are the first things that a compaction drops. Saving to findings.md starts the count again. */
const askForFindings = reaction('record', ['after-research'], ({ agent }, facts) => {
  const run = agent ? undefined : activeTaskPlan(facts);
  if (!run) return undefined;
  const path = besidePlan(run.start.source.name, FINDINGS_FILE);
  const findings = digest(run.id + (facts.read(path) ?? ''));
  const earlier = facts.sessionLog('researched');
  const unsaved = earlier.length - earlier.findLastIndex((entry) => entry.findings !== findings);
  return {
    session: [{ type: 'researched', findings }],
    ...(unsaved % 2 === 0 && { context: `Save what you found to ${oneLine(path)} now, each point with its source.` }),
  };
});

/** The core restores the session's run. If that is only a part of a phase, the larger job must come back too. */
const restoreOuterPlan = reaction('tell', ['session-start'], ({ agent }, facts) => {
  const run = agent ? undefined : outerTaskPlan(facts);
  return run && { context: `That run is a part of this larger job. ${recap(run, facts)}` };
});

/** With several plans and no run, nothing says which is this session's, so they are only named. */
const restoreWithoutGit = reaction('tell', ['session-start'], ({ agent }, facts) => {
  const plans = agent || facts.repo ? [] : facts.probe.plansHere().slice(0, 20);
  const open = plans.flatMap((path) => {
    const context = recapOfFiles(path, facts);
    return context ? { path, context } : [];
  });
  const named = `Unfinished task plans here: ${fewOf(open.map(({ path }) => path))}. Read the one that is this job.`;
  return open[0] && { context: open.length === 1 ? open[0].context : named };
});

/** With a run or without: a secret in history is hard to take back. */
const stopSecretCommit = reaction('record', ['before-shell'], ({ command }, facts) => {
  const commands = command.includes('commit') ? placedCommands(command, facts) : [];
  const reason = commands.some(({ git }) => git?.[0] === 'commit') && facts.probe.secretInCommit(commands);
  return reason ? deny(reason) : undefined;
});

/** Pawl's own refusals are not failures, `pawl verify` logs its own, and what a reviewer tries is part of its review. */
const observeFailure = reaction('record', ['after-shell'], ({ command, exit, output, agent }, facts) => {
  if (exit === undefined || !activeRun(facts) || /reviewer/.test(agent?.type ?? '')) return undefined;
  if (pawlCalls(command, facts).length > 0) return undefined;
  return failureAdvice({ command, exit, output, agent: agent?.id }, facts);
});

export const reactions = [
  observeFailure,
  logChangedFiles,
  askForFindings,
  restoreOuterPlan,
  restoreWithoutGit,
  stopSecretCommit,
];
