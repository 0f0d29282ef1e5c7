import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Mark } from '../../../core/run/code';
import type { Run } from '../../../core/run/fold';
import { type Ran, runProgram } from '../../../system/process/run';
import type { Workspace } from '../../../system/workspace/workspace';
import { type Copy, withCopy } from '../../checks/io/runners/copy';
import { type Harness, measurementsOf, pairedSamples } from '../metric';
import { compare } from '../rank-test';
import { readNumber } from '../read-number';

export type Reading = { value: number; unit: string } | { fault: string; output: string };

export interface Samples {
  readonly samples: number[];
  readonly against?: number[];
}

/** Doubt is not worth more than this. Measuring the same code again adds to its samples. */
const MOST_MS = 5 * 60_000;

export function readingOf({ exit, output, stdout }: Ran, harness: Harness, unit: string | undefined): Reading {
  const reading = exit === 0 ? readNumber(harness.label ? output : stdout, harness.label) : { fault: `exited ${exit}` };
  if ('fault' in reading) return { ...reading, output };
  // `900 ms` would otherwise look worse than `1.2 s`. A plural is the same unit.
  const [was, now] = [unit ?? reading.unit, reading.unit].map((each) => each.replace(/(?<=\w{3})s$/, ''));
  return was === now ? reading : { fault: `changed its unit from "${unit}" to "${reading.unit}"`, output };
}

/** Doubles the samples while the rank test is in doubt. `take` adds one to each list, and says whether it could. */
export async function untilSure(
  harness: Harness,
  pool: { changed: number[]; best: number[] },
  take: (n: number) => Promise<boolean>,
): Promise<boolean> {
  const began = Date.now();
  let wanted = pool.changed.length + harness.runs;
  for (let n = 0; ; n++) {
    if (!(await take(n))) return false;
    if (pool.changed.length < wanted && (n < harness.runs || Date.now() - began < MOST_MS)) continue;
    if (Date.now() - began >= MOST_MS || compare(pool.changed, pool.best, harness.better) !== 'unsure') return true;
    wanted *= 2;
  }
}

/**
 * Samples the change and the best code in turns, so that a machine that grows busier or quieter falls on both. Each runs
 * in a copy, so that neither gains from where it lies. Undefined where the harness cannot measure a copy.
 */
export function sampleInTurns(
  workspace: Workspace,
  run: Run,
  harness: Harness,
  best: Mark,
): Promise<Samples | undefined> {
  const facts = workspace.facts();
  const repo = workspace.workRepo();
  const options = { env: facts.env, notCode: facts.notCode() };
  const unit = measurementsOf(run, 'baseline')[0]?.unit;
  const timeoutMs = facts.settings().checkMinutes * 60_000;
  async function valueIn({ root, env }: Copy): Promise<number | undefined> {
    const ran = await runProgram(harness.command.replaceAll(repo.root, root), { cwd: root, root, env, timeoutMs });
    const reading = readingOf(ran, harness, unit);
    return 'value' in reading ? reading.value : undefined;
  }
  const earlier = pairedSamples(run, facts.snapshot().tree);
  const pool: { changed: number[]; best: number[] } = earlier.inTurns ? earlier : { changed: [], best: [] };
  const from = pool.changed.length;
  return withCopy(repo, best, options, (old) =>
    withCopy(repo, facts.snapshot(), options, async (changed) => {
      // These first runs also warm the copies up.
      if ((await valueIn(old)) === undefined || (await valueIn(changed)) === undefined) return undefined;
      const sides = [
        [old, pool.best],
        [changed, pool.changed],
      ] as const;
      const taken = await untilSure(harness, pool, async (n) => {
        for (const [copy, values] of n % 2 === 0 ? sides : sides.toReversed()) {
          const value = await valueIn(copy);
          if (value === undefined) return false;
          values.push(value);
        }
        return true;
      });
      if (!taken) return undefined;
      if (compare(pool.changed, pool.best, harness.better) === 'same') {
        // A harness that still works without the changed files is measuring something else, such as an installed build.
        const own = facts.changedSince(best).map((path) => join(changed.root, path));
        for (const file of own) if (facts.realPath(file) === file) rmSync(file, { force: true, recursive: true });
        if ((await valueIn(changed)) !== undefined) return undefined;
      }
      return { samples: pool.changed.slice(from), against: pool.best.slice(from) };
    }),
  );
}
