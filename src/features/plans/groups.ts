import { extname } from 'node:path';
import type { Step } from '../../core/ledger/parts';
import { gate } from '../../core/run/gate';
import { hasGate } from '../../core/run/steps';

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
const shapeOf = ({ files = [] }: Step): string =>
  files
    .map((path) => extname(path))
    .sort()
    .join();

export const membersOf = ({ key }: Step): string[] => key.split('+');

/** One step for several tasks, with one implementer and one pair of reviews. */
export function batchOf(group: readonly Step[]): Step[] {
  const [first, last] = [group[0], group.at(-1)];
  if (!first || !last || first === last) return [...group];
  const all = <Item>(pick: (step: Step) => readonly Item[] | undefined): Item[] =>
    group.flatMap((step) => pick(step) ?? []);
  const documents = all(({ gates }) => gates.find(({ name }) => name === 'artifact')?.args);
  return [
    {
      ...first,
      key: group.map(({ key }) => key).join('+'),
      id: `${first.id}-to-${last.id.replace('task-', '')}`,
      title: group.map(({ title }) => title).join('; '),
      text: group.map(({ text }) => text).join('\n\n'),
      gates: first.gates.flatMap((each) =>
        each.name === 'artifact'
          ? []
          : each.name === 'red' && documents.length > 0
            ? [each, gate('artifact', ...documents)]
            : [each],
      ),
      checks: [...new Map(all(({ checks }) => checks).map((check) => [check.key, check])).values()],
      reds: all(({ reds }) => reds),
      tasks: all(({ tasks }) => tasks),
      files: all(({ files }) => files),
      warnings: all(({ warnings }) => warnings),
      ...(group.some(({ implementer }) => implementer === 'code') && { implementer: 'code' }),
    },
  ];
}

/** Tiny neighbouring tasks of one shape share a dispatch. */
export const batched = (steps: readonly Step[]): Step[] =>
  neighbours(
    steps,
    (step, group) =>
      group.length < MAX_BATCH && [step, ...group].every((each) => isTiny(each) && shapeOf(each) === shapeOf(step)),
  ).flatMap(batchOf);

/** A task that so much as names another's file, by path or by module name, may depend on it. */
function mentions(step: Step, other: Step): boolean {
  const stems = (other.files ?? []).map((path) => path.replace(/^.*\/|\..*/g, '').replace(/[^\p{L}\p{N}_-]/gu, ''));
  const imported = stems
    .filter(Boolean)
    .map((stem) => new RegExp(`[/.'"\`]${stem}(?![\\p{L}\\p{N}_-])|\\b(?:import|from) ${stem}\\b`, 'u'));
  return (
    (other.files ?? []).some((path) => step.text.includes(path)) || imported.some((pattern) => pattern.test(step.text))
  );
}

const isSeparate = (step: Step, other: Step): boolean =>
  [step, other].every(
    (each) => isTask(each) && each.files?.length && !each.files.some((path) => /[*{]|\/$/.test(path)),
  ) &&
  !mentions(step, other) &&
  !mentions(other, step);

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
  const waves = neighbours(
    steps,
    (step, wave) => wave.length < MAX_LANES && wave.every((other) => isSeparate(step, other)),
  );
  return waves.flatMap((wave, n) => {
    if (wave.length === 1) return wave;
    const lanes = wave.map((step) => ({ ...step, gates: [gate('lane', String(n)), ...step.gates] }));
    return n < waves.length - 1 && hasTest ? [...lanes, suiteAfter(wave)] : lanes;
  });
}
