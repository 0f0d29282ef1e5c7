import { basename } from 'node:path';
import type { Plan } from '../plan/plan';
import { readPlan } from '../plan/read-plan';
import { lintTaskPlan } from '../planning/lint-task-plan';
import { loadBundle } from '../plugin/load-bundle';
import type { Finding } from '../problem/finding';
import type { Settings } from '../settings/settings';

export type LintKind = 'plan' | 'task-plan' | 'spec' | 'skill' | 'playbook';

export interface LintInput {
  /** From `root`, or absolute. */
  readonly path: string;
  readonly text: string;
  readonly root: string;
  readonly settings: Settings;
}

export interface LintReport {
  readonly path: string;
  readonly kind: LintKind;
  readonly tasks: readonly { readonly id: string; readonly title: string; readonly line: number }[];
  readonly phases: readonly { readonly title: string; readonly status: string }[];
  readonly findings: readonly Finding[];
}

export function kindOf(path: string, _text: string): LintKind {
  if (basename(path).toLowerCase() === 'task_plan.md') return 'task-plan';
  if (basename(path) === 'SKILL.md') return 'skill';
  return /(^|\/)playbooks\//.test(path) ? 'playbook' : /(^|\/)specs\//.test(path) ? 'spec' : 'plan';
}

export function checkPlan({ text }: LintInput): { plan: Plan; findings: Finding[] } {
  const plan = readPlan(text);
  const error = (rule: string, line: number, message: string, fix: string): Finding => ({
    rule,
    severity: 'error',
    line,
    endLine: line,
    message,
    fix,
  });
  const markers = plan.tasks.flatMap((task) =>
    task.text
      .split('\n')
      .flatMap((line, n) =>
        /\b(TBD|TODO)\b(?!\.)/.test(line)
          ? [error('placeholder/marker', task.line + n, 'This is left to decide later.', 'Write the content.')]
          : [],
      ),
  );
  const empty =
    plan.tasks.length === 0
      ? [error('plan/no-tasks', 1, 'The plan has no tasks.', 'Add headings like `### Task 1: Title`.')]
      : [];
  return { plan, findings: [...empty, ...markers] };
}

export function lintDocument(input: LintInput, kind: LintKind = kindOf(input.path, input.text)): LintReport {
  const report = { path: input.path, kind, tasks: [], phases: [], findings: [] };
  if (kind === 'task-plan') return { ...report, ...lintTaskPlan(input.text) };
  if (kind === 'spec') return report;
  if (kind !== 'plan') {
    return { ...report, findings: loadBundle<typeof import('../bundles/content')>('content').lintContent(kind, input) };
  }
  const { plan, findings } = checkPlan(input);
  return { ...report, tasks: plan.tasks.map(({ id, title, line }) => ({ id, title, line })), findings };
}
