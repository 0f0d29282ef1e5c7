import type { AgentCall } from '../../core/agents/fold';
import type { ReviewFinding, Step } from '../../core/ledger/parts';
import type { Facts } from '../../core/run/facts';
import { entriesOf, isLive, type Run } from '../../core/run/fold';
import type { View } from '../../core/run/view';
import { changedLines, diffFiles, type FileDiff } from '../../lib/diff';
import { orElse } from '../../lib/problem/errors';
import { count, oneLine } from '../../lib/text/excerpt';
import { failuresSeen } from '../proof/report';
import { requirementsIn } from '../reviews/requirements';
import { figureOf, harnessOf, measurementsOf, meetsTarget, shown } from '../unattended/metric';
import { stepIds } from './rows';

export interface ChangeSummary {
  readonly branch: string | undefined;
  readonly added: number;
  readonly removed: number;
  readonly files: readonly { readonly path: string; readonly added: number; readonly removed: number }[];
}

/** Undefined where the code that it started from or ended with is no longer kept. */
export function diffOf(run: Run, facts: Facts): FileDiff[] | undefined {
  const present = isLive(run) && facts.workRepo();
  const end = present ? undefined : (entriesOf(run, 'closed').at(-1)?.mark ?? run.start.base);
  return orElse(
    () => diffFiles(facts.probe.change(run.start.base, end, facts.workRepo() ?? facts.repo).diff),
    undefined,
  );
}

export function changeOf({ branch }: Run, diff: readonly FileDiff[]): ChangeSummary {
  const files = diff.map((file) => {
    const lines = changedLines(file);
    const added = lines.filter((line) => line.added).length;
    return { path: file.path, added, removed: lines.length - added };
  });
  const total = (key: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[key], 0);
  return { branch, added: total('added'), removed: total('removed'), files };
}

export const changeText = ({ branch, added, removed, files }: ChangeSummary): string =>
  `${count(files.length, 'file')}, +${added} −${removed}${branch ? `, on ${oneLine(branch)}` : ''}`;

export interface Metric {
  readonly command: string;
  readonly unit: string;
  readonly before: number;
  readonly after: number;
  readonly target: number | undefined;
  readonly onTarget: boolean;
  /** The baseline first. */
  readonly attempts: readonly { readonly value: number; readonly kept: boolean }[];
}

export function metricOf(run: Run): Metric | undefined {
  const [harness, [baseline]] = [harnessOf(run), measurementsOf(run, 'baseline')];
  if (!harness || !baseline) return undefined;
  const best = figureOf(measurementsOf(run, 'baseline', 'accepted').at(-1)?.samples ?? []);
  return {
    command: oneLine(harness.command, 200),
    unit: oneLine(baseline.unit, 40),
    before: figureOf(baseline.samples).median,
    after: best.median,
    target: harness.target,
    onTarget: meetsTarget(harness, best),
    attempts: measurementsOf(run, 'baseline', 'accepted', 'rejected').map(({ samples, outcome }) => ({
      value: figureOf(samples).median,
      kept: outcome !== 'rejected',
    })),
  };
}

export function metricText({ before, after, unit, target, onTarget }: Metric): string {
  const share =
    before === 0
      ? ''
      : ` (${after > before ? '+' : after < before ? '−' : ''}${Math.abs(Math.round((100 * (after - before)) / before))}%)`;
  const goal = target === undefined ? '' : `. The target of ${target} was ${onTarget ? 'met' : 'missed'}`;
  return `${`From ${shown(before)} to ${shown(after)} ${unit}`.trim()}${share}${goal}`;
}

export interface Result {
  /** Null while the run goes on, and where nobody can vouch for it. */
  readonly met: boolean | null;
  readonly text: string;
}

export function resultOf({ state, step, caveats }: View, changedCode: boolean): Result {
  const at = step ? ` at "${step.title}"` : '';
  const done = changedCode ? 'The checks passed on this code, and it was reviewed' : 'No code changed';
  const text = {
    complete: caveats.length > 0 ? `Complete, with ${count(caveats.length, 'caveat')}` : `Complete. ${done}`,
    unverified: 'Ended, but not verified',
    abandoned: 'Not done: abandoned',
    paused: `Not done: paused${at}`,
    waiting: `Waiting for you${at}`,
    active: `In progress${at}`,
    none: 'No run',
  }[state];
  return {
    met: state === 'complete' ? true : state === 'abandoned' || state === 'paused' ? false : null,
    text: `${text}.`,
  };
}

export type OpenFinding = ReviewFinding & { readonly step: string };

/** Every minor finding, which no gate asks anyone to mend, and whatever each review's last verdict found. */
export function openFindingsOf(run: Run): OpenFinding[] {
  const idOf = stepIds(run);
  const last = new Set(
    new Map(
      run.verdicts.map((each) => [`${each.review === 'final' || each.step} ${each.review} ${each.part?.n}`, each]),
    ).values(),
  );
  const open = run.verdicts.flatMap((verdict) =>
    verdict.findings.flatMap((finding) =>
      finding.severity === 'minor' || last.has(verdict) ? [{ step: idOf(verdict.step), ...finding }] : [],
    ),
  );
  const order = ['critical', 'important', 'minor'];
  return [...new Map(open.map((each) => [each.text, each])).values()].sort(
    (a, b) => order.indexOf(a.severity) - order.indexOf(b.severity),
  );
}

export interface ReviewRow {
  readonly step: string;
  readonly review: string;
  readonly pass: boolean;
  readonly reviewer: string;
  readonly findings: number;
  /** A call that gave two verdicts has its cost in the first. */
  readonly tokens: number | undefined;
  readonly ms: number | undefined;
}

export function reviewsOf(run: Run): ReviewRow[] {
  const idOf = stepIds(run);
  const callsBy = new Map<string | undefined, AgentCall[]>();
  for (const call of run.dispatches) callsBy.set(call.agent, [...(callsBy.get(call.agent) ?? []), call]);
  const counted = new Set<string>();
  return run.verdicts.map(({ step, review, pass, findings, by, seq }) => {
    const call = callsBy.get(by)?.findLast((each) => each.seq < seq);
    const cost = call && !counted.has(call.call) ? call : undefined;
    if (call) counted.add(call.call);
    return {
      step: idOf(step),
      review,
      pass,
      reviewer: call?.model || by,
      findings: findings.length,
      tokens: cost?.tokens,
      ms: cost?.ms,
    };
  });
}

export interface RequirementRow {
  readonly requirement: string;
  readonly tasks: readonly string[];
  /** Those that fail without the change. */
  readonly tests: readonly string[];
  readonly reviewers: readonly string[];
}

/** The spec's requirements; else the plan's tasks; else the goal. */
export function requirementsOf(run: Run, facts: Facts, reviews: readonly ReviewRow[]): RequirementRow[] {
  const row = (requirement: string, steps: readonly Step[] | undefined): RequirementRow => {
    const tasks = steps?.map(({ id }) => id) ?? [];
    const guards = steps ? steps.flatMap(({ key }) => failuresSeen(run, key)) : failuresSeen(run);
    const passes = reviews.filter(({ pass, step, review }) => pass && (review === 'final' || tasks.includes(step)));
    const reviewers = [...new Set(passes.map(({ reviewer, review }) => `${reviewer} (${review})`))];
    return {
      requirement: oneLine(requirement, 400),
      tasks,
      tests: [...new Set(guards.map(({ test }) => test))],
      reviewers,
    };
  };
  const written = orElse(() => requirementsIn(run, facts), []).map(({ id, text, steps }) =>
    row(`${id}: ${text}`, steps),
  );
  const tasks = written.length > 0 ? [] : run.steps.flatMap((step) => (step.tasks ? [row(step.title, [step])] : []));
  const whole = row(run.start.goal || run.start.source.name, undefined);
  return written.length + tasks.length > 0
    ? [...written, ...tasks]
    : whole.tests.length + whole.reviewers.length > 0
      ? [whole]
      : [];
}
