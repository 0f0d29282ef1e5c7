import type { RunEntry } from '../../core/ledger/schema';
import { type Group, group, short } from '../../core/report/group';
import { caveatLine, endedWithNoCode } from '../../core/run/ending';
import type { Facts } from '../../core/run/facts';
import { entriesOf, lastOf, type Run, stepIds, stepWith } from '../../core/run/fold';
import { lastNote } from '../../core/run/gate';
import type { View } from '../../core/run/view';
import type { FileDiff } from '../../lib/diff';
import { compact, unique } from '../../lib/list';
import { count, fewOf, oneLine } from '../../lib/text/excerpt';
import { failuresSeen } from '../proof/report';
import { patchVerdicts } from '../pull-requests/verdicts';
import { permissionText } from '../unattended/contract';
import { contractSections } from '../unattended/report';
import { type Row, rowsOf, stepReports } from './log';
import {
  changeOf,
  changeText,
  diffOf,
  metricOf,
  metricText,
  openFindingsOf,
  requirementsOf,
  resultOf,
  reviewsOf,
} from './results';

const rulingText = ({ decision, why, cost, evidence }: RunEntry<'ruling'>): string[] => [
  decision,
  `why: ${why}`,
  `if wrong: ${cost}`,
  evidence && `evidence: ${evidence}`,
];

/** A question whose first option is a grant has been answered once the user gives that grant. */
function stillParked(run: Run): RunEntry<'parked'>[] {
  const granted = new Map(entriesOf(run, 'granted').map((grant) => [permissionText(grant), grant.seq]));
  return entriesOf(run, 'parked').filter(({ options: [first = ''], seq }) => {
    const grants = first.split(/(?:, then )?\/pawl:grant /).slice(1);
    return grants.length === 0 || !grants.every((grant) => (granted.get(grant) ?? -1) > seq);
  });
}

/** What the user has to know or decide, with what only they can do first. */
function attentionOf(run: Run, view: View, most: number): Group[] {
  const idOf = stepIds(run);
  const verdicts = [
    ...run.verdicts.map((each) => ({ ...each, what: `${idOf(each.step)} ${each.review} review` })),
    ...patchVerdicts(run).map(({ source, on, pass }) => ({ source, pass, what: on.subject, head: on.head })),
  ];
  const reported = verdicts.filter(({ source }) => source === 'reported');
  const stops = entriesOf(run, 'stopped').filter(({ seq }) => seq > (lastOf(run, 'bound')?.seq ?? -1));
  const unfinished = compact([
    ...view.missing.map((why) => view.state === 'unverified' && `Unverified. ${why}`),
    view.state === 'abandoned' && `Abandoned. ${lastOf(run, 'ended')?.reason ?? ''}`,
    ...stops.map(({ reason }) => `Stopped. ${reason}`),
    view.state === 'paused' && !stops[0] && `Paused before the goal was met. ${lastOf(run, 'paused')?.note ?? ''}`,
    ...(view.warnings ?? []),
  ]);
  return [
    group('Caveat', view.caveats.map(caveatLine), most),
    group('Waiting for you', view.state === 'waiting' ? view.missing : [], most),
    group('Parked question', stillParked(run), most, ({ step, question, options, fallback }) => [
      `${idOf(step)}: ${question}`,
      options.length > 0 ? `options: ${options.join(' / ')}` : '',
      `default: ${fallback}`,
    ]),
    group('Run', unfinished, most),
    group('Waived', entriesOf(run, 'waived'), most, ({ step, gate, reason }) => [`${idOf(step)} ${gate}: ${reason}`]),
    group('Reported verdict', reported, most, ({ what, pass, head }) => [
      `${what}: ${pass ? 'pass' : 'fail'} at ${short(head)}, not observed by the host`,
    ]),
    group('Skipped', entriesOf(run, 'skipped'), most, ({ step, gates, reason }) => [
      `${idOf(step)} ${gates.join(', ')}: ${reason}`,
    ]),
    group('Decided without you', entriesOf(run, 'ruling'), most, ({ decision }) => [decision]),
  ];
}

/** The note of a step that asks for one to resume from, whole. */
function resumeNote(run: Run, facts: Facts): string[] {
  const step = stepWith(run, 'handover');
  return ((step && lastNote({ run, step, facts })) ?? '').split('\n').filter((line) => line.trim());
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

/** What `pawl report --json` prints. Every other format is a function of it. */
export type Report = ReturnType<typeof reportOf>;

export function reportOf(run: Run, view: View, facts: Facts, { most, diff, since }: Options) {
  const { registry } = facts;
  const paused = view.state === 'paused' && lastOf(run, 'paused')?.note;
  const added = [
    ...contractSections(run, most),
    ...registry.features.flatMap((each) => each.report?.(run, most) ?? []),
  ];
  const sections = [
    group('Resume note', paused ? [paused] : resumeNote(run, facts), Number.POSITIVE_INFINITY),
    ...added.filter(({ attention }) => !attention),
    group(`Since ${since}`, since === undefined ? [] : [...rowsOf(run, registry, since)], most, rowParts),
  ];
  const [metric, reviews] = [metricOf(run), reviewsOf(run)];
  const attention = [
    ...attentionOf(run, view, most),
    group('Target', metric && !metric.onTarget && view.state !== 'active' ? [metricText(metric)] : [], most),
    ...added.filter(({ attention }) => attention),
  ];
  return {
    result: resultOf(view, !endedWithNoCode(run)),
    attention: attention.filter(({ total }) => total > 0),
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
  const tests = unique(failuresSeen(run).map(({ test }) => test));
  return [
    diff?.length ? `Changed: ${changeText(changeOf(run, diff))}.` : '',
    metric ? `${metricText(metric)}.` : '',
    tests.length > 0 ? `Fails without the change: ${fewOf(tests, 2)}.` : '',
    findings.length > 0 ? `${count(findings.length, 'open finding')}: \`pawl report\`.` : '',
  ].filter(Boolean);
}
