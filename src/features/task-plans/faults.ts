import type { Facts } from '../../core/run/facts';
import { FILE_MADE, MAKES_FILE } from '../../lib/languages/task-plan-labels';
import { compact } from '../../lib/list';
import type { Finding } from '../../lib/problem';
import { count, oneLine } from '../../lib/text/excerpt';
import { secretLines } from '../../lib/text/redact';
import { readTaskPlan } from './read-task-plan';
import { besidePlan, openBoxes, type Phase, type TaskPlan } from './task-plan';

const PATH = /((?<![\w@./:-])[\w@.-]{1,80}(?:\/[\w@.-]{1,80}){1,12}\.[A-Za-z]\w{0,7}(?![\w/*{-]))/;

/** The files that a phase's ticked boxes claim to have made, and that are not there. */
export function absentFiles(phase: Phase, planPath: string, facts: Facts, changed: readonly string[]): string[] {
  const exists = (path: string): boolean =>
    facts.exists(path) || facts.exists(besidePlan(planPath, path)) || changed.some((each) => each.endsWith(`/${path}`));
  return phase.boxes.flatMap(({ ticked, text }) => {
    const [before = '', path] = ticked ? text.split(PATH, 2) : [];
    if (!path) return [];
    const claims = MAKES_FILE.test(before) || FILE_MADE.test(text.slice(before.length + path.length));
    return claims && !exists(path) ? [path] : [];
  });
}

function completeWithOpenBoxes(phase: Phase): string | undefined {
  const open = phase.status === 'complete' ? openBoxes(phase).length : 0;
  return open > 0 ? `says complete with ${count(open, 'box', 'boxes')} open` : undefined;
}

/** Where the plan says more than its own boxes, or the repository, bear out. */
export function differences({ phases }: TaskPlan, path: string, facts: Facts, changed: readonly string[]): string[] {
  return phases.flatMap((phase) => {
    const absent = absentFiles(phase, path, facts, changed).map((file) => `ticks ${file}, which does not exist`);
    return compact([completeWithOpenBoxes(phase), ...absent]).map((what) => `${oneLine(phase.title, 60)} ${what}.`);
  });
}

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
  const ofPhases = phases.flatMap((phase) => {
    const [{ line, status }, claim] = [phase, completeWithOpenBoxes(phase)];
    if (claim) return finding('open-box', line, `This phase ${claim}.`, 'Do the work, or change the status.');
    if (status !== 'unknown') return [];
    return finding(
      'status',
      line,
      'This phase has no status that Pawl can read.',
      'Add `- Status: pending`, or boxes.',
    );
  });
  const isAstray = current?.id && !phases.some(({ id }) => id === current.id);
  return compact([
    !goal && finding('goal', 1, 'The plan states no goal.', 'Add `## Goal` and one sentence.'),
    ...ofPhases,
    isAstray && finding('current', current.line, `There is no phase ${current.id}.`, 'Name a phase of this plan.'),
  ]);
}

export function lintTaskPlan(text: string): { phases: { title: string; status: string }[]; findings: Finding[] } {
  const plan = readTaskPlan(text);
  const fix = 'Name where it is kept, and leave the value out.';
  const secrets = secretLines(text).map((n) => finding('secret', n, 'This line holds what looks like a secret.', fix));
  return {
    phases: plan.phases.map(({ title, status }) => ({ title: oneLine(title, 300), status })),
    findings: [...secrets, ...advice(plan)],
  };
}
