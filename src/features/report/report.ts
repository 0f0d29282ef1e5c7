import { type Group, group } from '../../core/report/group';
import type { Caveat } from '../../core/run/caveats';
import { endedWithNoCode } from '../../core/run/ending';
import type { Facts } from '../../core/run/facts';
import { entriesOf, type Run } from '../../core/run/fold';
import { hasGate } from '../../core/run/steps';
import type { View } from '../../core/run/view';
import type { FileDiff } from '../../lib/diff';
import { count, fewOf, oneLine } from '../../lib/text/excerpt';
import { failuresSeen } from '../proof/report';
import { attentionOf, rulingText } from './attention';
import { contractSections } from './contract';
import {
  type ChangeSummary,
  changeOf,
  changeText,
  diffOf,
  type Metric,
  metricOf,
  metricText,
  type OpenFinding,
  openFindingsOf,
  type RequirementRow,
  type Result,
  type ReviewRow,
  requirementsOf,
  resultOf,
  reviewsOf,
} from './results';
import { type Row, rowsOf } from './rows';
import { type StepReport, stepReports } from './steps';

/** What `pawl report --json` prints. Every other format is a function of it. */
export interface Report {
  readonly result: Result;
  readonly attention: readonly Group[];
  readonly change: ChangeSummary | undefined;
  readonly metric: Metric | undefined;
  readonly caveats: readonly Caveat[];
  readonly findings: readonly OpenFinding[];
  readonly requirements: readonly RequirementRow[];
  readonly rulings: Group;
  readonly reviews: readonly ReviewRow[];
  readonly run: string;
  readonly source: string;
  readonly goal: string;
  readonly state: View['state'];
  readonly steps: readonly StepReport[];
  readonly sections: readonly Group[];
}

/** The note of a step that asks for one to resume from, whole. */
function resumeNote(run: Run): string[] {
  const step = run.steps.find((each) => hasGate(each, 'handover'));
  const note = step && entriesOf(run, 'noted').findLast((noted) => noted.step === step.key);
  return note?.text.split('\n').filter((line) => line.trim()) ?? [];
}

const rowParts = ({ ts, phase, decision, why, evidence, result }: Row): string[] => [
  `${ts.slice(0, 16)}Z ${phase}: ${decision}`,
  why,
  evidence,
  result,
];

interface Options {
  /** The most items of each list. */
  readonly most: number;
  readonly diff: readonly FileDiff[] | undefined;
  /** Adds the log from that time on. */
  readonly since?: string | undefined;
}

export function reportOf(run: Run, view: View, facts: Facts, { most, diff, since }: Options): Report {
  const { registry } = facts;
  const paused = view.state === 'paused' ? entriesOf(run, 'paused').at(-1)?.note : undefined;
  const added = [
    ...contractSections(run, most),
    ...registry.features.flatMap(({ report }) => report?.(run, most) ?? []),
  ];
  const sections = [
    group('Resume note', paused ? [paused] : resumeNote(run), Number.POSITIVE_INFINITY, (line) => [line]),
    ...added.filter(({ attention }) => !attention),
    group(`Since ${since}`, since === undefined ? [] : [...rowsOf(run, registry, since)], most, rowParts),
  ];
  const [metric, reviews] = [metricOf(run), reviewsOf(run)];
  const missed = metric && !metric.onTarget && view.state !== 'active' ? [metricText(metric)] : [];
  return {
    result: resultOf(view, !endedWithNoCode(run)),
    attention: [
      ...attentionOf(run, view, most),
      group('Target', missed, most, (line) => [line]),
      ...added.filter(({ attention }) => attention),
    ].filter(({ total }) => total > 0),
    change: diff && changeOf(run, diff),
    metric,
    caveats: view.caveats,
    findings: openFindingsOf(run),
    requirements: requirementsOf(run, facts, reviews),
    rulings: group('Rulings', entriesOf(run, 'ruling'), most, rulingText),
    reviews,
    run: run.id,
    source: oneLine(run.start.source.name, 200),
    goal: oneLine(run.start.goal, 400),
    state: view.state,
    steps: stepReports(run, most),
    sections: sections.filter(({ total }) => total > 0),
  };
}

/** The head of the report in a few lines, for the end of a run. */
export function summaryOf(run: Run, facts: Facts): string[] {
  const [diff, metric, findings] = [diffOf(run, facts), metricOf(run), openFindingsOf(run)];
  const tests = [...new Set(failuresSeen(run).map(({ test }) => test))];
  return [
    diff?.length ? `Changed: ${changeText(changeOf(run, diff))}.` : '',
    metric ? `${metricText(metric)}.` : '',
    tests.length > 0 ? `Fails without the change: ${fewOf(tests, 2)}.` : '',
    findings.length > 0 ? `${count(findings.length, 'open finding')}: \`pawl report\`.` : '',
  ].filter(Boolean);
}
