import { extname } from 'node:path';
import type { Step } from '../../core/ledger/schema';
import { hasGate, joinOf, openLanes } from '../../core/run/fold';
import { type GateRule, gate } from '../../core/run/gate';
import { uniqueBy } from '../../lib/list';

export const lane: GateRule = {
  name: 'lane',
  need({ run, step, facts }) {
    if (joinOf(run, step.key)) return undefined;
    const lanes = openLanes(run);
    const command = { command: 'pawl lanes', alone: true };
    if (lanes.length === 0)
      return { missing: ['The next tasks run side by side. `pawl lanes` makes their worktrees.'], ...command };
    const busy = lanes.some((each) => facts.ofRun(each.run).position()?.current && facts.ofRun(each.run).workRepo());
    if (busy)
      return { missing: ['These tasks are built side by side: dispatch their agents in one message.'], alone: true };
    return {
      missing: ['The side-by-side tasks are built. `pawl lanes` checks for conflicts and merges them.'],
      ...command,
    };
  },
};

const MAX_BATCH = 5;
const TINY = { files: 2, lines: 45 };
const MAX_LANES = 4;

/** Splits steps into runs of neighbours, each of which `joins` the ones before it. */
function neighbours(steps: readonly Step[], joins: (step: Step, group: readonly Step[]) => boolean): Step[][] {
  const groups: Step[][] = [];
  for (const step of steps) {
    const last = groups.at(-1);
    if (last && joins(step, last)) last.push(step);
    else groups.push([step]);
  }
  return groups;
}

const isTask = (step: Step): boolean => hasGate(step, 'work');
const isTiny = (step: Step): boolean =>
  isTask(step) &&
  (step.files?.length || Number.POSITIVE_INFINITY) <= TINY.files &&
  step.text.split('\n').length <= TINY.lines;
const shapeOf = ({ files = [] }: Step): string => files.map(extname).sort().join();

export const membersOf = ({ key }: Step): string[] => key.split('+');

/** One step for several tasks, with one implementer and one pair of reviews. */
export function batchOf(group: readonly Step[]): Step[] {
  const [first, last] = [group[0], group.at(-1)];
  if (!first || !last || first === last) return [...group];
  const all = (key: 'reds' | 'tasks' | 'files' | 'warnings'): string[] => group.flatMap((step) => step[key] ?? []);
  const documents = group.flatMap(({ gates }) => gates.find(({ name }) => name === 'artifact')?.args ?? []);
  const artifact = documents.length > 0 ? [gate('artifact', ...documents)] : [];
  const gates = first.gates.filter(({ name }) => name !== 'artifact');
  const checks = group.flatMap((step) => step.checks ?? []);
  const batch: Step = {
    ...first,
    key: group.map(({ key }) => key).join('+'),
    id: `${first.id}-to-${last.id.replace('task-', '')}`,
    title: group.map(({ title }) => title).join('; '),
    text: group.map(({ text }) => text).join('\n\n'),
    gates: gates.flatMap((each) => (each.name === 'red' ? [each, ...artifact] : each)),
    checks: uniqueBy(checks, ({ key }) => key),
    reds: all('reds'),
    tasks: all('tasks'),
    files: all('files'),
    warnings: all('warnings'),
    ...(group.some(({ implementer }) => implementer === 'code') && { implementer: 'code' }),
  };
  return [batch];
}

const fitsBatch = (step: Step, group: readonly Step[]): boolean =>
  group.length < MAX_BATCH && [step, ...group].every((each) => isTiny(each) && shapeOf(each) === shapeOf(step));

/** Tiny neighbouring tasks of one shape share a dispatch. */
export const batched = (steps: readonly Step[]): Step[] => neighbours(steps, fitsBatch).flatMap(batchOf);

/** A task that so much as names another's file, by path or by module name, may depend on it. */
const mentions = ({ text }: Step, { files = [] }: Step): boolean =>
  files.some((path) => {
    const stem = path.replace(/^.*\/|\..*/g, '').replace(/[^\p{L}\p{N}_-]/gu, '');
    const imported = new RegExp(`[/.'"\`]${stem}(?![\\p{L}\\p{N}_-])|\\b(?:import|from) ${stem}\\b`, 'u');
    return text.includes(path) || (stem !== '' && imported.test(text));
  });

const namesItsFiles = (step: Step): boolean =>
  isTask(step) && !!step.files?.length && !step.files.some((path) => /[*{]|\/$/.test(path));

const fitsWave = (step: Step, wave: readonly Step[]): boolean =>
  wave.length < MAX_LANES &&
  [step, ...wave].every(namesItsFiles) &&
  !wave.some((other) => mentions(step, other) || mentions(other, step));

const suiteAfter = (wave: readonly Step[]): Step => ({
  key: `after-${wave.at(-1)?.key}`,
  id: `after-${wave.at(-1)?.id}`,
  kind: 'check',
  title: 'Run the full suite on the merged tasks',
  text: '',
  gates: [gate('work'), gate('green'), gate('committed')],
  implementer: 'code',
});

/** Neighbouring tasks with separate files get a `lane` gate, which names their wave. The full suite follows each wave. */
export function inWaves(steps: readonly Step[], hasTest: boolean): Step[] {
  const waves = neighbours(steps, fitsWave);
  return waves.flatMap((wave, n) => {
    if (wave.length === 1) return wave;
    const lanes = wave.map((step) => ({ ...step, gates: [gate('lane', String(n)), ...step.gates] }));
    return n < waves.length - 1 && hasTest ? [...lanes, suiteAfter(wave)] : lanes;
  });
}
