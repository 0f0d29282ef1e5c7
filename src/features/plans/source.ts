import { posix } from 'node:path';
import { chosenChecks } from '../../core/checks/project-checks';
import { gsdProgress } from '../../core/content/gsd';
import type { Step } from '../../core/ledger/schema';
import type { Facts } from '../../core/run/facts';
import type { Source } from '../../core/run/source';
import { companionsOf, documentDigest } from '../../core/run/step-document';
import { findingLine, isError, Refusal, UsageError } from '../../lib/problem';
import { count, fewOf } from '../../lib/text/excerpt';
import { amendedTasks } from './amend';
import { batched, inWaves, membersOf } from './groups';
import { withoutProgress } from './read/other-tools';
import type { Plan, PlanTask } from './read/read-plan';
import { branchStep, finalStep, type PlanSetting, taskKey, taskStep, unjudgedRulings, withUniqueKeys } from './steps';
import { previewLines, previewOf, workOf } from './work';

const SHOWN_FAULTS = 20;
const AGAIN = 'then `pawl start` again.';

const planDigest = (text: string): string => documentDigest(withoutProgress(text));

/** A task list is often headed only "Implementation Plan", and its folder says what it is for. */
function goalOf({ form, goal }: Plan, path: string): string {
  const folder = posix.basename(posix.dirname(path));
  return form === 'checklist' && folder !== '.' && !/[:：]/.test(goal) ? `${folder}: ${goal}` : goal;
}

function preambleOf({ form, preamble }: Plan, path: string, facts: Facts): string {
  const beside = form === 'checklist' ? companionsOf(path) : [];
  const named = beside.filter((each) => facts.exists(each)).map((each) => `\`${each}\``);
  return named.length > 0 ? `The requirements and design are in ${named.join(', ')}.\n\n${preamble}` : preamble;
}

function readSteps(path: string, text: string, setting: PlanSetting, inRun?: (task: PlanTask) => boolean) {
  const { facts, root } = setting;
  const { plan, findings } = facts.probe.checkPlan({ path, text, root, settings: facts.settings() });
  const tasks = workOf(plan, inRun);
  const skipped = plan.tasks.filter((task) => task.done && !inRun?.(task));
  const faults = findings
    .filter(isError)
    .filter((finding) => !skipped.some(({ line, endLine }) => finding.line >= line && finding.line <= endLine))
    .slice(0, SHOWN_FAULTS)
    .map((finding) => findingLine(path, finding));
  return { plan, tasks, faults, steps: withUniqueKeys(tasks.map((task) => taskStep(task, findings, setting))) };
}

const grouped = (tasks: readonly Step[], modes: readonly string[], hasTest: boolean): Step[] => [
  ...(modes.includes('parallel') ? inWaves(tasks, hasTest) : tasks),
  finalStep(tasks, hasTest, modes),
];

export const plan: Source = {
  kind: 'plan',
  accepts: ({ isFile, target }, facts) =>
    isFile && facts.probe.kindOf(target, facts.read(target) ?? '') !== 'task-plan',

  open({ target, goal, modes, root, hasTests }, facts) {
    const text = facts.read(target) ?? '';
    const { plan, tasks, faults, steps: single } = readSteps(target, text, { facts, root, modes });
    const steps = modes.includes('batch') ? batched(single) : single;
    if (faults.length > 0) throw new Refusal(`${faults.join('\n')}\nNo run was opened. Mend the plan, ${AGAIN}`);
    const why = plan.tasks.some(({ done }) => done) ? 'ticked as done' : 'struck out';
    if (steps.length === 0)
      throw new Refusal(`Every task in ${target} is ${why}, so there is nothing to build. Reopen or add one, ${AGAIN}`);
    const summary = gsdProgress(target)?.summary;
    if (summary && facts.exists(summary))
      throw new Refusal(`${summary} says that this plan is built. To build it again, move that file away.`);
    const repo = facts.repoAt(root);
    if (!repo) throw new UsageError(`${root} is not in a git repository. Run \`git init\`.`);
    const { branch, onTrunk } = facts.checkout(repo);
    const { head, dirty } = facts.snapshot(repo);
    const documents = [target, ...companionsOf(target)];
    const own = Object.keys(dirty).filter((path) => !documents.some((each) => `${path}/`.startsWith(`${each}/`)));
    if (!head)
      throw new Refusal(`The repository has no commits. Make one (\`git commit --allow-empty -m init\`), ${AGAIN}`);
    if (!branch) throw new Refusal(`HEAD is detached. Run \`git switch -c NAME\` or \`pawl worktree\`, ${AGAIN}`);
    const inline = modes.includes('inline');
    const oneReviewer = facts.host.can.showAgentResults && !modes.includes('two-reviewers');
    const calls = steps.filter(({ implementer }) => implementer).length * (oneReviewer ? 2 : 3) + 1;
    const dispatches = inline ? '1 dispatch' : `${calls} dispatches (1 with --inline)`;
    return {
      source: { kind: 'plan', name: target, digest: planDigest(text) },
      goal: goal || goalOf(plan, target),
      preamble: preambleOf(plan, target, facts),
      steps: [...(onTrunk ? [branchStep] : []), ...grouped(steps, modes, hasTests)],
      records: tasks.flatMap(unjudgedRulings),
      notes: [
        `${count(tasks.length, 'task')}, ${dispatches} if no review fails.`,
        ...previewLines(previewOf(plan, facts, inline)),
        ...(own.length > 0 ? [`Uncommitted work that was already here is left alone: ${fewOf(own)}.`] : []),
      ],
    };
  },

  amend(run, facts) {
    const { source, modes } = run.start;
    // The steps are in the ledger, so the run outlives its plan's file.
    const text = facts.read(source.name);
    if (text === undefined || run.start.parent || planDigest(text) === run.digest) return undefined;
    const setting = { facts, root: run.root, modes };
    // A tick made since the run began finishes nothing: only the task's gates do.
    const keys = new Set(run.steps.flatMap(membersOf));
    const titles = run.steps.flatMap(({ tasks, title }) => (tasks ? `; ${title}; ` : []));
    const inRun = (task: PlanTask): boolean =>
      keys.has(taskKey(task)) || titles.some((each) => each.includes(`; ${task.title}; `));
    const { plan, faults, steps: fresh } = readSteps(source.name, text, setting, inRun);
    if (faults.length > 0) return { faults: [...faults, 'The edited plan has errors. Mend it, then `pawl next`.'] };
    const { steps, records } = amendedTasks(run, fresh);
    const hasTest = chosenChecks(run).some(({ kind }) => kind === 'test');
    const all = [...run.steps.filter(({ key }) => key === branchStep.key), ...grouped(steps, modes, hasTest)];
    const preamble = preambleOf(plan, source.name, facts);
    return { records: [{ type: 'amended', digest: planDigest(text), preamble, steps: all }, ...records] };
  },
};
