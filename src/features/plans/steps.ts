import type { Check, RunRecord, Step } from '../../core/ledger/schema';
import type { Facts } from '../../core/run/facts';
import { closingStep, gate } from '../../core/run/gate';
import { documentDigest } from '../../core/run/step-document';
import { says } from '../../lib/languages/words';
import { compact, uniqueBy } from '../../lib/list';
import type { Finding } from '../../lib/problem';
import { oneLine } from '../../lib/text/excerpt';
import type { PlanTask } from './read/read-plan';
import { changedBy, tierOf, type Work } from './work';

export interface PlanSetting {
  readonly facts: Facts;
  readonly root: string;
  readonly modes: readonly string[];
}

/** Renumbering a task, ticking its boxes, reformatting it or adding one after it does not change it. */
export const taskKey = ({ title, text }: PlanTask): string =>
  `task-${documentDigest(`${title}\n${text.replace(/^.*/, '').replace(/\[[xX~]\]|[\s*_-]+/g, (part) => (part[0] === '[' ? '[]' : ''))}`).slice(0, 10)}`;

function checksOf(task: PlanTask, { facts, root }: PlanSetting): Check[] {
  return task.checks.map(({ command: line, expect }) => {
    const command = facts.withoutPager(line);
    const { key, plain, preceded } = facts.checkLine(command, root, root);
    // The host reports exit 1 of these programs as a success with a remark.
    const remarked = /(^|&& )(grep|rg|diff|test|'\['|find) [^&]*$/.test(key);
    return { command, key, expect, plain: plain && !preceded && !remarked && expect === 'pass' };
  });
}

/** A task such as "Final verification", which names no file to make or change. */
const onlyVerifies = ({ title, files }: PlanTask): boolean =>
  says('verifies', title) && files.every(({ verb }) => verb === 'read');

export function taskStep(task: Work, findings: readonly Finding[], setting: PlanSetting): Step {
  const { facts, root } = setting;
  const id = `task-${task.id.replace(/[^\p{L}\p{N}.]+/gu, '-')}`;
  if (task.forUser) {
    const text = `This is a checkpoint for the user. Put it to them, wait, and record their answer.\n\n${task.text}`;
    return { key: taskKey(task), id, kind: 'step', title: task.title, text, gates: [gate('note')], tasks: task.ids };
  }
  const inline = setting.modes.includes('inline');
  const documents = task.files
    .filter(({ verb, path }) => verb === 'create' && /^[^*{<]+\.md$/i.test(path))
    .map(({ path }) => path);
  const work = compact([gate('red'), documents[0] && gate('artifact', ...documents), gate('green'), gate('committed')]);
  const reviewed = [gate('repair'), ...work, gate('review', 'spec'), gate('review', 'quality')];
  const ticks = /^\s*[-*+] \[x\]/im.test(task.text) && 'What is ticked is already done. Do only the rest.';
  return {
    key: taskKey(task),
    id,
    kind: 'implement',
    title: task.title,
    text: compact([task.text, ticks, task.needs && `Interfaces from other tasks:\n\n${task.needs}`]).join('\n\n'),
    gates: [gate('work'), ...(inline ? work : reviewed)],
    checks: checksOf(task, setting),
    reds: task.reds.map((line) => facts.checkLine(facts.withoutPager(line), root, root).key),
    tasks: task.ids,
    ...(onlyVerifies(task) && { checksOnly: true }),
    files: changedBy(task),
    warnings: findings
      .filter(({ line }) => line >= task.line && line <= task.endLine)
      .map(({ rule, message }) => `${rule}: ${message}`),
    ...(!inline && { implementer: tierOf(task) }),
  };
}

/** Two tasks with the same text still need keys of their own. */
export function withUniqueKeys(steps: readonly Step[]): Step[] {
  const seen = new Map<string, number>();
  return steps.map((step) => {
    const n = (seen.get(step.key) ?? 0) + 1;
    seen.set(step.key, n);
    return n === 1 ? step : { ...step, key: `${step.key}-${n}` };
  });
}

export function finalStep(tasks: readonly Step[], hasTest: boolean, modes: readonly string[]): Step {
  const { whenChanged, ...step } = closingStep;
  // Without a test command, the tasks' own checks are what catches a later task that breaks an earlier one.
  const own = tasks.flatMap(({ checks = [] }) => checks.filter(({ expect }) => expect === 'pass'));
  return {
    ...step,
    gates: [gate('work'), gate('repair'), gate('green'), gate('committed'), gate('review', 'final')],
    checks: hasTest ? [] : uniqueBy(own, ({ key }) => key),
    ...(!modes.includes('inline') && { implementer: 'code' }),
  };
}

export const branchStep: Step = {
  key: 'branch',
  id: 'branch',
  kind: 'approval',
  title: 'Choose where to work',
  text: '',
  gates: [gate('branch')],
};

/** A `Run:` line that is not plainly a check gives way to the project's checks, on the record. */
export const unjudgedRulings = (task: PlanTask): RunRecord[] =>
  task.unjudged.map((line) => ({
    type: 'ruling',
    step: taskKey(task),
    decision: `Task ${task.id} is not gated on \`${oneLine(line)}\``,
    why: "That line is not plainly a check that can run alone, so the task's other checks or the project's stand in.",
    cost: 'What that line was meant to show goes unchecked.',
    evidence: `plan line ${task.line}`,
    byPawl: true,
  }));
