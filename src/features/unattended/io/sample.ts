import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { RunEntry } from '../../../core/ledger/schema';
import type { Mark } from '../../../core/run/code';
import type { Run } from '../../../core/run/fold';
import { type Ran, runProgram } from '../../../system/process/run';
import type { Workspace } from '../../../system/workspace/workspace';
import { recordFindings } from '../../checks/io/run-checks';
import { type Copy, withCopy } from '../../checks/io/runners/copy';
import { findingOf } from '../../checks/outcome';
import { allSamples, baselineOf, bestOf, type Harness, type Pool, pairedSamples, readNumber } from '../metric';
import { compare } from '../rank-test';

type Samples = Pick<RunEntry<'measured'>, 'samples' | 'against'>;

/** A failed one has no samples. */
type Measurement = Samples & { unit: string; failed?: { fault: string; output: string } };

/** Doubt is not worth more than this. Measuring the same code again adds to its samples. */
const MOST_MS = 5 * 60_000;

function readingOf({ exit, output, stdout }: Ran, { label }: Harness, unit: string | undefined) {
  const reading = exit === 0 ? readNumber(label ? output : stdout, label) : { fault: `exited ${exit}` };
  if ('fault' in reading) return reading;
  // `900 ms` would otherwise look worse than `1.2 s`. A plural is the same unit.
  const [was, now] = [unit ?? reading.unit, reading.unit].map((each) => each.replace(/(?<=\w{3})s$/, ''));
  return was === now ? reading : { fault: `changed its unit from "${unit}" to "${reading.unit}"` };
}

/** Doubles the samples while the rank test is in doubt. `take` adds one to each list, and says whether it could. */
async function untilSure(harness: Harness, pool: Pool, take: (n: number) => Promise<boolean>): Promise<boolean> {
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
function sampleInTurns(workspace: Workspace, run: Run, harness: Harness, best: Mark): Promise<Samples | undefined> {
  const facts = workspace.facts();
  const repo = workspace.workRepo();
  const options = { env: facts.env, notCode: facts.notCode() };
  const timeoutMs = facts.settings().checkMinutes * 60_000;
  async function valueIn({ root, env }: Copy): Promise<number | undefined> {
    const ran = await runProgram(harness.command.replaceAll(repo.root, root), { cwd: root, root, env, timeoutMs });
    const reading = readingOf(ran, harness, baselineOf(run)?.unit);
    return 'value' in reading ? reading.value : undefined;
  }
  const pool = pairedSamples(run, facts.snapshot().tree);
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

/** Runs the harness in the run's checkout, and records that, so that the files it writes do not count as changes. */
async function runRecorded(workspace: Workspace, { command, key }: Harness): Promise<Ran> {
  const [facts, repo] = [workspace.facts(), workspace.workRepo()];
  const before = facts.snapshot();
  const timeoutMs = facts.settings().checkMinutes * 60_000;
  const ran = await runProgram(command, { cwd: repo.root, env: facts.env, root: repo.root, timeoutMs });
  const finding = { name: command, command, keys: [key], ...findingOf(ran.exit, ran.output, false) };
  recordFindings(workspace, { repo, findings: [{ kind: 'other', ...finding }], before });
  return ran;
}

/** The first sample is always taken in the checkout, where a fault is the harness's own. */
export async function sample(workspace: Workspace, run: Run, harness: Harness): Promise<Measurement> {
  const samples: number[] = [];
  let unit = baselineOf(run)?.unit;
  let failed: Measurement['failed'];
  async function inCheckout(): Promise<boolean> {
    const ran = await runRecorded(workspace, harness);
    const reading = readingOf(ran, harness, unit);
    if ('fault' in reading) failed = { ...reading, output: ran.output };
    else {
      unit ??= reading.unit;
      samples.push(reading.value);
    }
    return !failed;
  }
  const result = (taken: Samples = { samples }): Measurement =>
    failed ? { samples: [], unit: '', failed } : { ...taken, unit: unit ?? '' };
  if (!(await inCheckout())) return result();
  const [best, { tree }] = [bestOf(run)?.mark, workspace.facts().snapshot()];
  if (!best || best.tree === tree) {
    while (samples.length < harness.runs && (await inCheckout()));
    return result();
  }
  const inTurns = await sampleInTurns(workspace, run, harness, best);
  if (inTurns) return result(inTurns);
  const pool = allSamples(run, tree);
  await untilSure(
    harness,
    pool,
    async (n) => (n === 0 || (await inCheckout())) && pool.changed.push(samples[n] ?? 0) > 0,
  );
  return result();
}
