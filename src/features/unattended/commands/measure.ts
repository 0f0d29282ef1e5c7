import { markOf, outputTail } from '../../../core/checks/check-record';
import { requiredChecks } from '../../../core/checks/required';
import type { RunEntry } from '../../../core/ledger/schema';
import { activeRun } from '../../../core/run/facts';
import { withRecords } from '../../../core/run/fold';
import type { StepContext } from '../../../core/run/gate';
import { hasGate } from '../../../core/run/steps';
import { Refusal } from '../../../lib/problem/errors';
import { asData, oneLine } from '../../../lib/text/excerpt';
import type { Call, Outcome } from '../../../system/cli/command';
import { requireStep, stepOutcome } from '../../../system/cli/run-access';
import { runProgram } from '../../../system/process/run';
import { recordFindings, runChecks } from '../../checks/io/run-checks';
import { findingOf } from '../../checks/outcome';
import { scriptBehind, tampering } from '../frozen-paths';
import { freezeRecords } from '../io/freeze';
import { type Reading, readingOf, type Samples, sampleInTurns, untilSure } from '../io/sample';
import {
  figureOf,
  findingAt,
  type Harness,
  harnessOf,
  measurementsOf,
  meetsTarget,
  pairedSamples,
  samplesAt,
  shown,
  startedOnTarget,
} from '../metric';

type Measured = Omit<RunEntry<'measured'>, 'outcome' | 'summary' | 'seq' | 'at'>;
type Verdict = Pick<RunEntry<'measured'>, 'outcome' | 'summary'> & { readonly output?: string };

/** The step, with the ledger and the files as they are now. */
function current({ workspace }: Call, context: StepContext): StepContext {
  const facts = workspace.facts();
  return { ...context, facts, run: facts.run() ?? context.run };
}

/** Runs a command in the run's checkout, and records it, so that the files it writes do not count as changes. */
async function runRecorded(call: Call, context: StepContext, { command, key }: { command: string; key: string }) {
  const { workspace, runtime } = call;
  const { root } = context.run;
  const before = workspace.facts().snapshot();
  const timeoutMs = workspace.facts().settings().checkMinutes * 60_000;
  const result = await runProgram(command, { cwd: root, env: runtime.env, root, timeoutMs });
  const finding = {
    name: command,
    kind: 'other' as const,
    command,
    keys: [key],
    ...findingOf(result.exit, result.output, false),
  };
  recordFindings(workspace, { repo: workspace.workRepo(), findings: [finding], before });
  return result;
}

interface Measurement extends Samples {
  readonly unit: string;
  readonly failed?: Extract<Reading, { fault: string }>;
}

async function sample(call: Call, context: StepContext, harness: Harness): Promise<Measurement> {
  const { run } = context;
  const samples: number[] = [];
  let unit = measurementsOf(run, 'baseline')[0]?.unit;
  let failed: Measurement['failed'];
  async function inCheckout(): Promise<boolean> {
    const reading = readingOf(await runRecorded(call, context, harness), harness, unit);
    if ('fault' in reading) failed = reading;
    else {
      unit ??= reading.unit;
      samples.push(reading.value);
    }
    return !failed;
  }
  const result = (): Measurement => (failed ? { samples: [], unit: '', failed } : { samples, unit: unit ?? '' });
  if (!(await inCheckout())) return result();
  const best = measurementsOf(run, 'baseline', 'accepted').at(-1)?.mark;
  const { tree } = call.workspace.facts().snapshot();
  if (!best || best.tree === tree) {
    while (samples.length < harness.runs && (await inCheckout()));
    return result();
  }
  const inTurns = await sampleInTurns(call.workspace, run, harness, best);
  if (inTurns) return { ...inTurns, unit: unit ?? '' };
  const pool = { changed: samplesAt(run, tree), best: samplesAt(run, best.tree) };
  await untilSure(
    harness,
    pool,
    async (n) => (n === 0 || (await inCheckout())) && pool.changed.push(samples[n] ?? 0) > 0,
  );
  return result();
}

async function judge(call: Call, context: StepContext, harness: Harness, measured: Measured): Promise<Verdict> {
  const { run, facts } = context;
  const { tree } = facts.snapshot();
  // As the ledger would stand if this measurement changed nothing.
  const withIt = withRecords(run, [{ ...measured, outcome: 'rejected', summary: '' }]);
  const now = figureOf(samplesAt(withIt, tree));
  const best = measurementsOf(run, 'baseline', 'accepted').at(-1);
  const value = `${shown(now.median)} ${measured.unit}`.trim();
  if (!best) return { outcome: 'baseline', summary: `Baseline: ${value}, noise ${shown(now.noise)}.` };
  if (best.mark.tree === tree)
    return { outcome: 'rejected', summary: `Unchanged code: ${value}, noise ${shown(now.noise)}.` };
  const paired = pairedSamples(withIt, tree);
  const figures = `${value} against ${shown(figureOf(paired.best).median)}, from ${paired.changed.length} samples`;
  const finding = findingAt(withIt, harness, tree);
  if (finding !== 'better' && !(startedOnTarget(run, harness) && meetsTarget(harness, now))) {
    const why = { worse: 'worse', same: 'within the noise', unsure: 'still in doubt (`pawl verify` adds samples)' }[
      finding
    ];
    return { outcome: 'rejected', summary: `Rejected, ${why}: ${figures}.` };
  }
  const { workspace } = call;
  const checking = { repo: workspace.workRepo(), base: run.start.base, stopEarly: true };
  const failed = (await runChecks(workspace, requiredChecks(context), checking)).find(({ ok }) => !ok);
  if (failed) {
    const summary = `Rejected, \`${oneLine(failed.check.command)}\` fails: ${figures}.`;
    return { outcome: 'rejected', summary, output: failed.result.tail };
  }
  return { outcome: 'accepted', summary: `Accepted: ${figures}.` };
}

/** `pawl verify` of the harness: several runs, then a verdict against the best so far. */
async function measure(call: Call, harness: Harness): Promise<Outcome> {
  const { workspace } = call;
  const begun = requireStep(workspace);
  const hasBaseline = measurementsOf(begun.run, 'baseline').length > 0;
  const tampered = tampering(begun, hasBaseline ? [harness] : []);
  if (tampered) throw new Refusal(`Not measured. ${tampered}`);
  const { failed, ...taken } = await sample(call, begun, harness);
  const measured: Measured = {
    type: 'measured',
    step: begun.step.key,
    ...taken,
    mark: markOf(workspace.facts().snapshot()),
  };
  const verdict: Verdict = failed
    ? { outcome: 'failed', summary: `Failed: the harness ${failed.fault}.`, output: failed.output }
    : await judge(call, current(call, begun), harness, measured);
  const { samples } = taken;
  const { outcome, summary } = verdict;
  const context = current(call, begun);
  const script = scriptBehind(context, harness.command);
  const { seq, at, ...terms } = harness;
  workspace.record([
    ...(outcome === 'baseline'
      ? [{ ...terms, ...(script && { script }) }, ...freezeRecords(context, harness.paths)]
      : []),
    { ...measured, outcome, summary, mark: markOf(context.facts.snapshot()) },
  ]);
  const unmet = workspace.facts().position()?.current?.unmet ?? [];
  const reviewing = hasGate(begun.step, 'review');
  const holds = outcome === 'rejected' && reviewing && !verdict.output && unmet.every(({ name }) => name !== 'metric');
  const tail = outputTail(verdict.output ?? '');
  const lead = [holds ? 'The gain holds.' : summary, ...(tail ? [asData(tail, 700)] : [])];
  const result = stepOutcome(workspace, { lead, sameStep: begun.step.id });
  const code = outcome === 'baseline' || outcome === 'accepted' || holds ? 0 : 1;
  const figure = samples.length > 0 ? figureOf(samples) : {};
  return {
    code,
    text: result.text,
    json: { ...result.json, check: harness.command, exit: code, outcome, summary, samples, ...figure },
  };
}

/** `pawl verify` with no command, or with that of the run's harness, is a measurement. */
export function measureIfHarness(call: Call, key: string | undefined): Promise<Outcome> | undefined {
  const run = activeRun(call.workspace.facts());
  const harness = run && harnessOf(run);
  return harness && (key === undefined || key === harness.key) ? measure(call, harness) : undefined;
}
