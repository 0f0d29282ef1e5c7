import { markOf, outputTail } from '../../../core/checks/check-record';
import { requiredChecks } from '../../../core/checks/required';
import type { RunEntry, RunRecord } from '../../../core/ledger/schema';
import { activeRun } from '../../../core/run/facts';
import { hasGate, withRecords } from '../../../core/run/fold';
import type { StepContext } from '../../../core/run/gate';
import { compact, unique } from '../../../lib/list';
import { Refusal, UsageError } from '../../../lib/problem';
import { asData, fewOf, oneLine } from '../../../lib/text/excerpt';
import { type Call, type Command, numberOption, type Outcome } from '../../../system/cli/command';
import { requireStep, stepOutcome } from '../../../system/cli/run-access';
import type { Workspace } from '../../../system/workspace/workspace';
import { runChecks } from '../../checks/io/run-checks';
import { scriptBehind, tampering } from '../frozen-paths';
import { storable } from '../io/checkable';
import { freezable, freezeRecords, judgingFiles } from '../io/freeze';
import { sample } from '../io/sample';
import {
  baselineOf,
  bestOf,
  comparison,
  figureOf,
  type Harness,
  harnessOf,
  meetsTarget,
  samplesAt,
  shown,
  startedOnTarget,
} from '../metric';

const DEFAULT_RUNS = 5;

export const metric: Command = {
  name: 'metric',
  effect: 'runs',
  usage: 'COMMAND --lower|--higher',
  summary: 'Name the harness: a command, run from the top of the checkout, whose last line is the number to improve.',
  options: {
    lower: 'A lower number is better.',
    higher: 'A higher number is better.',
    'target N': 'The number to reach, in the unit that the harness prints.',
    'attempts N': 'The fewest changes to try.',
    'runs N': `The fewest samples of each measurement (default ${DEFAULT_RUNS}). More are taken when in doubt.`,
    'label TEXT': 'Take the first number after this text.',
    'freeze PATH': 'A file, folder or glob that the harness depends on. May be repeated.',
  },
  run(call) {
    const { args, flag, option, options, workspace } = call;
    const command = args.join(' ').trim();
    if (!command || flag('lower') === flag('higher'))
      throw new UsageError('Name the harness and one direction: `pawl metric "node bench.js" --lower`.');
    const context = requireStep(workspace);
    const { run, step, facts } = context;
    if (baselineOf(run))
      throw new Refusal(
        'The harness and target are fixed once a baseline is measured. Go on with `pawl next`, or `pawl pause "WHY"` if they are wrong.',
      );
    const paths = unique([...freezable(context, options('freeze')), ...judgingFiles(context, command)]);
    workspace.record([
      {
        type: 'harness',
        step: step.key,
        command: storable(command),
        paths,
        key: facts.checkLine(command, run.root, run.root).key,
        better: flag('lower') ? 'lower' : 'higher',
        runs: numberOption(call, 'runs', { least: 3, most: 100, whole: true }) ?? DEFAULT_RUNS,
        attempts: numberOption(call, 'attempts', { least: 0, most: 1000, whole: true }) ?? 0,
        target: numberOption(call, 'target'),
        label: option('label') || undefined,
      },
    ]);
    const lead = paths.length > 0 ? [`Frozen from the baseline on: ${fewOf(paths)}.`] : [];
    return stepOutcome(workspace, { lead, sameStep: step.id });
  },
};

type Verdict = Pick<RunEntry<'measured'>, 'outcome' | 'summary'> & { readonly output?: string };

const WHY_REJECTED = {
  worse: 'worse',
  same: 'within the noise',
  unsure: 'still in doubt (`pawl verify` adds samples)',
};

/** `context.run` holds the new samples, as the ledger would if they changed nothing. */
async function judge(workspace: Workspace, context: StepContext, harness: Harness, unit: string): Promise<Verdict> {
  const { run, facts } = context;
  const { tree } = facts.snapshot();
  const [now, best] = [figureOf(samplesAt(run, tree)), bestOf(run)];
  const value = `${shown(now.median)} ${unit}`.trim();
  if (!best) return { outcome: 'baseline', summary: `Baseline: ${value}, noise ${shown(now.noise)}.` };
  if (best.mark.tree === tree)
    return { outcome: 'rejected', summary: `Unchanged code: ${value}, noise ${shown(now.noise)}.` };
  const { finding, ...pool } = comparison(run, harness, tree);
  const figures = `${value} against ${shown(figureOf(pool.best).median)}, from ${pool.changed.length} samples`;
  if (finding !== 'better' && !(startedOnTarget(run, harness) && meetsTarget(harness, now)))
    return { outcome: 'rejected', summary: `Rejected, ${WHY_REJECTED[finding]}: ${figures}.` };
  const checking = { repo: workspace.workRepo(), base: run.start.base, stopEarly: true };
  const failed = (await runChecks(workspace, requiredChecks(context), checking)).find(({ ok }) => !ok);
  if (!failed) return { outcome: 'accepted', summary: `Accepted: ${figures}.` };
  const summary = `Rejected, \`${oneLine(failed.check.command)}\` fails: ${figures}.`;
  return { outcome: 'rejected', summary, output: failed.result.tail };
}

/** `pawl verify` of the harness: several runs, then a verdict against the best so far. */
async function measure(workspace: Workspace, harness: Harness): Promise<Outcome> {
  const begun = requireStep(workspace);
  const { step } = begun;
  const tampered = tampering(begun, baselineOf(begun.run) ? [harness] : []);
  if (tampered) throw new Refusal(`Not measured. ${tampered}`);
  const { failed, ...taken } = await sample(workspace, begun.run, harness);
  const recordOf = ({ outcome, summary }: Verdict): RunRecord => {
    const mark = markOf(workspace.facts().snapshot());
    return { type: 'measured', step: step.key, ...taken, mark, outcome, summary };
  };
  const run = withRecords(workspace.facts().run() ?? begun.run, [recordOf({ outcome: 'rejected', summary: '' })]);
  const verdict: Verdict = failed
    ? { outcome: 'failed', summary: `Failed: the harness ${failed.fault}.`, output: failed.output }
    : await judge(workspace, { run, step, facts: workspace.facts() }, harness, taken.unit);
  const { outcome, summary, output = '' } = verdict;
  const context = { run, step, facts: workspace.facts() };
  const { seq, at, ...terms } = harness;
  const fixed = [
    { ...terms, script: scriptBehind(context, harness.command) },
    ...freezeRecords(context, harness.paths),
  ];
  workspace.record([...(outcome === 'baseline' ? fixed : []), recordOf(verdict)]);

  const unmet = workspace.facts().position()?.current?.unmet ?? [];
  const holds =
    outcome === 'rejected' && hasGate(step, 'review') && !output && unmet.every(({ name }) => name !== 'metric');
  const tail = outputTail(output);
  const lead = compact([holds ? 'The gain holds.' : summary, tail && asData(tail, 700)]);
  const { text, json } = stepOutcome(workspace, { lead, sameStep: step.id });
  const code = outcome === 'baseline' || outcome === 'accepted' || holds ? 0 : 1;
  const { samples } = taken;
  const figure = failed ? {} : figureOf(samples);
  return { code, text, json: { ...json, check: harness.command, exit: code, outcome, summary, samples, ...figure } };
}

/** `pawl verify` with no command, or with that of the run's harness, is a measurement. */
export function measureIfHarness(call: Call, key: string | undefined): Promise<Outcome> | undefined {
  const run = activeRun(call.workspace.facts());
  const harness = run && harnessOf(run);
  return harness && (key === undefined || key === harness.key) ? measure(call.workspace, harness) : undefined;
}
