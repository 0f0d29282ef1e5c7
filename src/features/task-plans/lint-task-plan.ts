import type { Finding } from '../../lib/problem/finding';
import { count, oneLine } from '../../lib/text/excerpt';
import { secretLines } from '../../lib/text/redact';
import { readTaskPlan } from './read-task-plan';
import { openBoxes, type TaskPlan } from './task-plan';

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
  const found = phases.flatMap((phase) => {
    const open = openBoxes(phase).length;
    if (phase.status === 'unknown')
      return [
        finding(
          'status',
          phase.line,
          'This phase has no status that Pawl can read.',
          'Add `- Status: pending`, or boxes.',
        ),
      ];
    return phase.status === 'complete' && open > 0
      ? [
          finding(
            'open-box',
            phase.line,
            `This phase says complete with ${count(open, 'box', 'boxes')} open.`,
            'Do the work, or change the status.',
          ),
        ]
      : [];
  });
  if (!goal) found.unshift(finding('goal', 1, 'The plan states no goal.', 'Add `## Goal` and one sentence.'));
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
