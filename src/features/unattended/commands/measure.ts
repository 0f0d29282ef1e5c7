import { checkRecords, markOf, outputTail } from '../../../core/checks/check-record';
import { requiredChecks, resultNow } from '../../../core/checks/required';
import type { RunEntry } from '../../../core/ledger/schema';
import type { StepContext } from '../../../core/run/gate';
import { hasGate } from '../../../core/run/steps';
import { Refusal } from '../../../lib/problem/errors';
import { asData, oneLine } from '../../../lib/text/excerpt';
import type { Call, Outcome } from '../../../system/cli/command';
import { requireStep, stepOutcome } from '../../../system/cli/run-access';
import { runCheck } from '../../../system/run-check';
import { scriptBehind, tampering } from '../frozen-paths';
import { freezeRecords } from '../io/freeze';
import {
  beats,
  figureOf,
  type Harness,
  measurementsOf,
  meetsTarget,
  samplesAt,
  shown,
  startedOnTarget,
} from '../metric';
import { readNumber } from '../read-number';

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
  const result = await runCheck(command, { cwd: root, env: runtime.env, root });
  workspace.refresh();
  const { repo } = workspace.history();
  const records = checkRecords(workspace.facts(), { repo, keys: [key], before, ...result });
  workspace.record(records.run);
  workspace.recordInSession(records.session);
  return result;
}

async function sample(call: Call, context: StepContext, harness: Harness) {
  const samples: number[] = [];
  let unit = measurementsOf(context.run, 'baseline')[0]?.unit;
  while (samples.length < harness.runs) {
    const { exit, output, stdout } = await runRecorded(call, context, harness);
    const reading =
      exit === 0 ? readNumber(harness.label ? output : stdout, harness.label) : { fault: `exited ${exit}` };
    if ('fault' in reading) return { samples: [], unit: '', fault: reading.fault, output };
    unit ??= reading.unit;
    // `900 ms` would otherwise look worse than `1.2 s`. A plural is the same unit.
    if (reading.unit.replace(/(?<=\w{3})s$/, '') !== unit.replace(/(?<=\w{3})s$/, ''))
      return { samples: [], unit, fault: `changed its unit from "${unit}" to "${reading.unit}"`, output };
    samples.push(reading.value);
  }
  return { samples, unit: unit ?? '' };
}

async function judge(
  call: Call,
  context: StepContext,
  harness: Harness,
  samples: number[],
  unit: string,
): Promise<Verdict> {
  const { run, facts } = context;
  const { tree } = facts.snapshot();
  const now = figureOf([...samplesAt(run, tree), ...samples]);
  const best = measurementsOf(run, 'baseline', 'accepted').at(-1);
  const value = `${shown(now.median)} ${unit}`.trim();
  if (!best) return { outcome: 'baseline', summary: `Baseline: ${value}, noise ${shown(now.noise)}.` };
  if (best.mark.tree === tree)
    return { outcome: 'rejected', summary: `Unchanged code: ${value}, noise ${shown(now.noise)}.` };
  const former = figureOf(samplesAt(run, best.mark.tree));
  const figures = `${value} against ${shown(former.median)}, noise ${shown(Math.max(now.noise, former.noise))}`;
  const staysOnTarget = startedOnTarget(run, harness) && meetsTarget(harness, now);
  if (!beats(harness, now, former) && !staysOnTarget) {
    const why = beats(harness, former, now) ? 'worse' : 'within the noise';
    return { outcome: 'rejected', summary: `Rejected, ${why}: ${figures}.` };
  }
  for (const check of requiredChecks(context)) {
    const passed = resultNow(context, check.key)?.exit === 0;
    const result = passed ? undefined : await runRecorded(call, context, check);
    if (result?.exit)
      return {
        outcome: 'rejected',
        summary: `Rejected, \`${oneLine(check.command)}\` fails: ${figures}.`,
        output: result.output,
      };
  }
  return { outcome: 'accepted', summary: `Accepted: ${figures}.` };
}

/** `pawl verify` of the harness: several runs, then a verdict against the best so far. */
export async function measure(call: Call, harness: Harness): Promise<Outcome> {
  const { workspace } = call;
  const begun = requireStep(workspace);
  const hasBaseline = measurementsOf(begun.run, 'baseline').length > 0;
  const tampered = tampering(begun, hasBaseline ? [harness] : []);
  if (tampered) throw new Refusal(`Not measured. ${tampered}`);
  const { samples, unit, fault, output } = await sample(call, begun, harness);
  const verdict: Verdict = fault
    ? { outcome: 'failed', summary: `Failed: the harness ${fault}.`, output }
    : await judge(call, current(call, begun), harness, samples, unit);
  const { outcome, summary } = verdict;
  const context = current(call, begun);
  const script = scriptBehind(context, harness.command);
  const { seq, at, ...terms } = harness;
  workspace.record([
    ...(outcome === 'baseline'
      ? [{ ...terms, ...(script && { script }) }, ...freezeRecords(context, harness.paths)]
      : []),
    { type: 'measured', step: begun.step.key, outcome, samples, unit, summary, mark: markOf(context.facts.snapshot()) },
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
