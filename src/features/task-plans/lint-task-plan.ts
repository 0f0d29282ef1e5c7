import type { Finding } from '../../lib/problem/finding';
import { oneLine } from '../../lib/text/excerpt';
import { secretLines } from '../../lib/text/redact';
import { completeWithOpenBoxes } from './differences';
import { readTaskPlan } from './read-task-plan';
import type { TaskPlan } from './task-plan';

const finding = (rule: string, line: number, message: string, fix: string): Finding => ({
  rule: `task-plan/${rule}`,
  severity: rule === 'secret' ? 'error' : 'warning',
  line,
  endLine: line,
  message,
  fix,
});

function advice({ goal, phases, current }: TaskPlan): Finding[] {
  // Notes without phases, and plans that are over, are left in peace.
  if (phases.every(({ status }) => status === 'complete')) return [];
  const found = goal ? [] : [finding('goal', 1, 'The plan states no goal.', 'Add `## Goal` and one sentence.')];
  for (const phase of phases) {
    const { line, status } = phase;
    if (status === 'unknown')
      found.push(
        finding('status', line, 'This phase has no status that Pawl can read.', 'Add `- Status: pending`, or boxes.'),
      );
    const claim = completeWithOpenBoxes(phase);
    if (claim) found.push(finding('open-box', line, `This phase ${claim}.`, 'Do the work, or change the status.'));
  }
  if (current?.id && !phases.some(({ id }) => id === current.id))
    found.push(finding('current', current.line, `There is no phase ${current.id}.`, 'Name a phase of this plan.'));
  return found;
}

export function lintTaskPlan(text: string): { phases: { title: string; status: string }[]; findings: Finding[] } {
  const plan = readTaskPlan(text);
  const secrets = secretLines(text).map((line) =>
    finding(
      'secret',
      line,
      'This line holds what looks like a secret.',
      'Name where it is kept, and leave the value out.',
    ),
  );
  return {
    phases: plan.phases.map(({ title, status }) => ({ title: oneLine(title, 300), status })),
    findings: [...secrets, ...advice(plan)],
  };
}
