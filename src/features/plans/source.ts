import { isAbsolute } from 'node:path';
import { chosenChecks } from '../../core/checks/project-checks';
import type { Step } from '../../core/ledger/parts';
import type { Source } from '../../core/run/source';
import { documentDigest } from '../../core/run/step-document';
import { Refusal, UsageError } from '../../lib/problem/errors';
import { findingLine, isError } from '../../lib/problem/finding';
import { count, fewOf } from '../../lib/text/excerpt';
import { amendedTasks } from './amend';
import { batched, inWaves } from './groups';
import {
  branchStep,
  finalStep,
  type PlanSetting,
  taskStep,
  unjudgedRulings,
  untestedFirst,
  withUniqueKeys,
} from './steps';

const SHOWN_FAULTS = 20;

function readSteps(path: string, text: string, setting: PlanSetting) {
  const { facts, root } = setting;
  const { plan, findings } = facts.probe.checkPlan({ path, text, root, settings: facts.settings() });
  const tasks = plan.tasks.filter(({ struck }) => !struck);
  const faults = findings
    .filter(isError)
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
    if (faults.length > 0)
      throw new Refusal(`${faults.join('\n')}\nNo run was opened. Mend the plan, then \`pawl start\` again.`);
    if (steps.length === 0)
      throw new Refusal(`Every task in ${target} is struck out. Add one, then \`pawl start\` again.`);
    const repo = facts.repoAt(root);
    if (!repo) throw new UsageError(`${root} is not in a git repository. Run \`git init\`.`);
    const { branch, onTrunk } = facts.checkout(repo);
    const { head, dirty, untracked } = facts.snapshot(repo);
    const loose = new Set(untracked);
    const edited = Object.keys(dirty).filter((path) => !loose.has(path));
    if (!head)
      throw new Refusal(
        'The repository has no commits. Make one (`git commit --allow-empty -m init`), then `pawl start` again.',
      );
    if (edited.length > 0) {
      throw new Refusal(
        `The tree is dirty, with uncommitted changes to ${fewOf(edited)}. Commit them, or leave them and run \`pawl worktree\`; then \`pawl start\` again.`,
      );
    }
    if (!branch)
      throw new Refusal('HEAD is detached. Run `git switch -c NAME` or `pawl worktree`, then `pawl start` again.');
    const dispatches = modes.includes('inline')
      ? '1 dispatch'
      : `${(facts.host.can.continueAgents && !modes.includes('two-reviewers') ? 2 : 3) * steps.length + 1} dispatches (1 with --inline)`;
    return {
      source: { kind: 'plan', name: target, digest: documentDigest(text) },
      goal: goal || plan.goal,
      preamble: plan.preamble,
      steps: [...(onTrunk ? [branchStep] : []), ...grouped(steps, modes, hasTests)],
      records: [...tasks.flatMap(unjudgedRulings), ...(isAbsolute(target) ? untestedFirst(steps) : [])],
      notes: [
        `${count(tasks.length, 'task')}, ${dispatches} if no review fails.`,
        ...(untracked.length > 0 ? [`Uncommitted, untracked files are left alone: ${fewOf(untracked)}.`] : []),
      ],
    };
  },

  amend(run, facts) {
    const { source, modes } = run.start;
    // The steps are in the ledger, so the run outlives its plan's file.
    const text = facts.read(source.name);
    if (text === undefined || run.start.parent || documentDigest(text) === run.digest) return undefined;
    const { plan, faults, steps: fresh } = readSteps(source.name, text, { facts, root: run.root, modes });
    if (faults.length > 0) return { faults: [...faults, 'The edited plan has errors. Mend it, then `pawl next`.'] };
    const { steps, records } = amendedTasks(run, fresh);
    const all = [
      ...run.steps.filter(({ key }) => key === branchStep.key),
      ...grouped(
        steps,
        modes,
        chosenChecks(run).some(({ kind }) => kind === 'test'),
      ),
    ];
    return {
      records: [{ type: 'amended', digest: documentDigest(text), preamble: plan.preamble, steps: all }, ...records],
    };
  },
};
