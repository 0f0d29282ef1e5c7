import type { AgentCall, Verdict } from '../../core/agents/fold';
import type { ReviewFinding, Step } from '../../core/ledger/schema';
import type { Facts } from '../../core/run/facts';
import { isLive, lastOf, type Run, stepIds } from '../../core/run/fold';
import type { View } from '../../core/run/view';
import { changedLines, diffFiles, type FileDiff } from '../../lib/diff';
import { sum, unique, uniqueBy } from '../../lib/list';
import { orElse } from '../../lib/problem';
import { count, oneLine } from '../../lib/text/excerpt';
import { failuresSeen } from '../proof/report';
import { requirementsIn } from '../reviews/requirements';
import { baselineOf, bestOf, figureOf, harnessOf, measurementsOf, meetsTarget, shown } from '../unattended/metric';

interface ChangeSummary {
  readonly branch: string | undefined;
  readonly added: number;
  readonly removed: number;
  readonly files: readonly { readonly path: string; readonly added: number; readonly removed: number }[];
}

/** Undefined where the code that it started from or ended with is no longer kept. */
export function diffOf(run: Run, facts: Facts): FileDiff[] | undefined {
  const present = isLive(run) && facts.workRepo();
  const end = present ? undefined : (lastOf(run, 'closed')?.mark ?? run.start.base);
  const repo = facts.workRepo() ?? facts.repo;
  return orElse(() => diffFiles(facts.probe.change(run.start.base, end, repo).diff), undefined);
}

export function changeOf({ branch }: Run, diff: readonly FileDiff[]): ChangeSummary {
  const files = diff.map((file) => {
    const lines = changedLines(file);
    const added = lines.filter((line) => line.added).length;
    return { path: file.path, added, removed: lines.length - added };
  });
  const total = (key: 'added' | 'removed'): number => sum(files.map((file) => file[key]));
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
  const [harness, baseline] = [harnessOf(run), baselineOf(run)];
  if (!harness || !baseline) return undefined;
  const best = figureOf(bestOf(run)?.samples ?? []);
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
  const sign = after > before ? '+' : after < before ? '−' : '';
  const share = before === 0 ? '' : ` (${sign}${Math.abs(Math.round((100 * (after - before)) / before))}%)`;
  const goal = target === undefined ? '' : `. The target of ${target} was ${onTarget ? 'met' : 'missed'}`;
  return `${`From ${shown(before)} to ${shown(after)} ${unit}`.trim()}${share}${goal}`;
}

interface Result {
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
  const met = ['complete', 'abandoned', 'paused'].includes(state) ? state === 'complete' : null;
  return { met, text: `${text}.` };
}

type OpenFinding = ReviewFinding & { readonly step: string };

const placeOf = (finding: string): string => finding.match(/^\S+:\d+/)?.[0] ?? finding;

/** Every minor finding, which no gate asks anyone to mend, and whatever each review's last verdict found. */
export function openFindingsOf(run: Run): OpenFinding[] {
  const idOf = stepIds(run);
  const last = new Set(
    uniqueBy(run.verdicts, ({ review, step, part }) => `${review === 'final' || step} ${review} ${part?.n}`),
  );
  const final = run.verdicts.findLast(({ review }) => review === 'final');
  // The final reviewer is handed the minor findings, and gives those that it keeps in its own words.
  const restated = (text: string, by: Verdict): boolean =>
    by.review !== 'final' && final?.findings.some((each) => placeOf(each.text) === placeOf(text)) === true;
  const open = run.verdicts.flatMap((verdict) =>
    verdict.findings.flatMap((finding) =>
      (finding.severity === 'minor' ? !restated(finding.text, verdict) : last.has(verdict))
        ? [{ step: idOf(verdict.step), ...finding }]
        : [],
    ),
  );
  const order = ['critical', 'important', 'minor'];
  return uniqueBy(open, ({ text }) => text).sort((a, b) => order.indexOf(a.severity) - order.indexOf(b.severity));
}

interface ReviewRow {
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
    const { tokens, ms } = call && !counted.has(call.call) ? call : {};
    if (call) counted.add(call.call);
    return { step: idOf(step), review, pass, reviewer: call?.model || by, findings: findings.length, tokens, ms };
  });
}

interface RequirementRow {
  readonly requirement: string;
  readonly tasks: readonly string[];
  /** Those that fail without the change. */
  readonly tests: readonly string[];
  readonly reviewers: readonly string[];
}

/** The spec's requirements; else the plan's tasks; else the goal. */
export function requirementsOf(run: Run, facts: Facts, reviews: readonly ReviewRow[]): RequirementRow[] {
  const row = (text: string, steps: readonly Step[] | undefined): RequirementRow => {
    const tasks = steps?.map(({ id }) => id) ?? [];
    const guards = steps ? steps.flatMap(({ key }) => failuresSeen(run, key)) : failuresSeen(run);
    const passes = reviews.filter(({ pass, step, review }) => pass && (review === 'final' || tasks.includes(step)));
    const reviewers = unique(passes.map(({ reviewer, review }) => `${reviewer} (${review})`));
    return { requirement: oneLine(text, 400), tasks, tests: unique(guards.map(({ test }) => test)), reviewers };
  };
  const written = orElse(() => requirementsIn(run, facts), []);
  if (written.length > 0) return written.map(({ id, text, steps }) => row(`${id}: ${text}`, steps));
  const tasks = run.steps.filter((step) => step.tasks);
  if (tasks.length > 0) return tasks.map((step) => row(step.title, [step]));
  const whole = row(run.start.goal || run.start.source.name, undefined);
  return whole.tests.length + whole.reviewers.length > 0 ? [whole] : [];
}
