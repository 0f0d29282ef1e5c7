import type { Facts } from '../../core/run/facts';
import { uniqueBy } from '../../lib/list';
import { count, fewOf, oneLine } from '../../lib/text/excerpt';
import { provesNothing } from '../checks/find/ecosystem';
import type { Plan, PlanTask } from './read/read-plan';

/** What one step of a run builds: a task, or several that cannot pass apart. */
export interface Work extends PlanTask {
  readonly ids: string[];
}

export interface Preview {
  readonly id: string;
  /** `ticked` is not built again, and `user` is a checkpoint for a person. */
  readonly state: 'open' | 'ticked' | 'user';
  /** With none, the project's checks stand in. */
  readonly checks: readonly string[];
  readonly notChecks: readonly string[];
  readonly model?: string;
}

const SMALL = { tasks: 3, files: 8, lines: 400 };
const SHOWN_TASKS = 40;

const joined = (first: Work, next: Work): Work => ({
  ...next,
  id: `${first.ids[0]}-to-${next.id}`,
  ids: [...first.ids, ...next.ids],
  title: `${first.title}; ${next.title}`,
  line: first.line,
  text: `${first.text}\n\n${next.text}`,
  files: [...first.files, ...next.files],
  checks: uniqueBy([...first.checks, ...next.checks], ({ command }) => command),
  reds: [...first.reds, ...next.reds],
  unjudged: [...first.unjudged, ...next.unjudged],
  spelledOut: first.spelledOut && next.spelledOut,
  needs: [first.needs, next.needs].filter(Boolean).join('\n'),
});

/** The tasks to build. One that ends on a failing test is built together with the next, which makes it pass. */
export function workOf({ tasks }: Plan, inRun?: (task: PlanTask) => boolean): Work[] {
  const work: Work[] = [];
  for (const task of tasks.filter((each) => !each.struck && (!each.done || inRun?.(each)))) {
    const own = { ...task, ids: [task.id], checks: task.checks.filter(({ command }) => !provesNothing(command)) };
    const last = work.at(-1);
    if (last?.leavesRed && !task.forUser) work.splice(-1, 1, joined(last, own));
    else work.push(own);
  }
  return work;
}

export const changedBy = ({ files }: PlanTask): string[] =>
  files.flatMap(({ verb, path }) => (verb === 'read' ? [] : path));

export const tierOf = (task: PlanTask): 'mechanical' | 'code' =>
  task.spelledOut && changedBy(task).length <= 3 ? 'mechanical' : 'code';

export function previewOf(plan: Plan, facts: Facts, inline = false): Preview[] {
  const ticked = plan.tasks.filter(({ done, struck }) => done && !struck);
  return [
    ...ticked.map(({ id }): Preview => ({ id, state: 'ticked', checks: [], notChecks: [] })),
    ...workOf(plan).map((task): Preview => {
      const tier = tierOf(task);
      const model = facts.settings().models[tier] ?? facts.host.models[tier];
      return {
        id: task.id,
        state: task.forUser ? 'user' : 'open',
        checks: task.checks.map(({ command }) => facts.withoutPager(command)),
        notChecks: task.unjudged,
        ...(!inline && !task.forUser && { model: model ? `${model} (${tier})` : tier }),
      };
    }),
  ];
}

export function previewLines(previews: readonly Preview[]): string[] {
  const code = (lines: readonly string[]): string => lines.map((line) => `\`${oneLine(line, 160)}\``).join(', ');
  const ticked = previews.flatMap(({ id, state }) => (state === 'ticked' ? id : []));
  const open = previews.filter(({ state }) => state !== 'ticked');
  return [
    ...(ticked.length > 0 ? [`Already ticked, and not built again: task ${fewOf(ticked, 20)}.`] : []),
    ...open.slice(0, SHOWN_TASKS).map(({ id, state, checks, notChecks, model }) => {
      if (state === 'user') return `Task ${id}: a checkpoint for the user.`;
      const left = notChecks.length > 0 ? ` Not taken as a check: ${code(notChecks.slice(0, 3))}.` : '';
      return `Task ${id}: checked by ${code(checks) || "the project's checks"}${model ? `; model ${model}` : ''}.${left}`;
    }),
    ...(open.length > SHOWN_TASKS ? [`And ${count(open.length - SHOWN_TASKS, 'more task')}.`] : []),
  ];
}

/** For a few short tasks, an implementer and a reviewer for each cost more than the work. */
export function inlineAdvice(plan: Plan): string[] {
  const work = workOf(plan);
  const lines = work.flatMap(({ text }) => text.split('\n'));
  const boxes = lines.filter((line) => /^\s*- \[ \]/.test(line));
  const size = plan.form === 'tasks' ? new Set(work.flatMap(changedBy)).size : boxes.length;
  const isSmall = work.length > 0 && work.length <= SMALL.tasks && size <= SMALL.files && lines.length <= SMALL.lines;
  return isSmall
    ? ['This plan is small, so `--inline` suits it: no implementers, the same checks, one review at the end.']
    : [];
}
