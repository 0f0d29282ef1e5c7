import { type Group, group, short } from '../../core/report/group';
import type { Registry } from '../../core/rules';
import { entriesOf, type Run } from '../../core/run/fold';
import { hasGate } from '../../core/run/steps';
import type { View } from '../../core/run/view';
import { oneLine } from '../../lib/text/excerpt';
import { patchVerdicts, pullsSeen, verdictOnSeen, verdictText } from '../pull-requests/verdicts';
import { permissionText, unapprovedPermissions } from '../unattended/contract';
import { conditionText, permissionsText } from '../unattended/report';
import { unitsOf } from '../units/units';
import { attentionOf, isCostly, rulingText } from './attention';
import { type Row, rowsOf } from './rows';
import { type StepReport, stepReports } from './steps';

export interface Report {
  readonly attention: readonly Group[];
  readonly run: string;
  readonly source: string;
  readonly goal: string;
  readonly state: View['state'];
  readonly steps: readonly StepReport[];
  readonly sections: readonly Group[];
}

function contractLines(run: Run): string[] {
  const terms = entriesOf(run, 'contract').at(-1);
  if (!terms) return [];
  const refused = unapprovedPermissions(run).map(permissionText);
  const standing = refused.length > 0 ? ` (not approved: ${refused.join(', ')})` : '';
  const rounds = entriesOf(run, 'round');
  const kept = rounds.filter(({ outcome }) => outcome === 'kept').length;
  return [
    `Goal: ${terms.goal}`,
    `Until: ${conditionText(terms)}`,
    `Permissions: ${permissionsText(terms)}${standing}`,
    `Way out: ${terms.wayOut}`,
    `Rounds: ${kept} kept and ${rounds.length - kept} undone, of at most ${terms.rounds}${terms.hours ? ` in ${terms.hours} hours` : ''}`,
  ];
}

/** The note of a step that asks for one to resume from, whole. */
function resumeNote(run: Run): string[] {
  const step = run.steps.find((each) => hasGate(each, 'handover'));
  const note = step && entriesOf(run, 'noted').findLast((noted) => noted.step === step.key);
  return note?.text.split('\n').filter((line) => line.trim()) ?? [];
}

const rowParts = ({ ts, phase, decision, why, evidence, result }: Row): string[] => [
  `${ts.slice(0, 16)}Z ${phase}: ${decision}`,
  ...[why, evidence, result],
];

/** `most` bounds each list. `since` adds the log from that time on. */
export function reportOf(run: Run, view: View, registry: Registry, most: number, since?: string): Report {
  const verdicts = patchVerdicts(run);
  const ofSubject = new Map(verdicts.map((verdict) => [verdict.on.subject, verdict]));
  const permissions = [...entriesOf(run, 'granted'), ...entriesOf(run, 'permitted')].sort((a, b) => a.seq - b.seq);
  const cheap = entriesOf(run, 'ruling').filter((ruling) => !isCostly(ruling));
  const paused = view.state === 'paused' ? entriesOf(run, 'paused').at(-1)?.note : undefined;
  const added = registry.features.flatMap(({ report }) => report?.(run, most) ?? []).filter(({ total }) => total > 0);
  const sections = [
    group('Resume note', paused ? [paused] : resumeNote(run), Number.POSITIVE_INFINITY, (line) => [line]),
    group('Contract', contractLines(run), most, (line) => [line]),
    group('Rounds', entriesOf(run, 'round'), most, ({ outcome, change, evidence }) => [
      `${outcome}: ${change}`,
      evidence,
    ]),
    group('Permissions', permissions, most, (entry) =>
      entry.type === 'granted'
        ? [`granted: ${entry.action} ${entry.target} (${entry.via})`]
        : [`used: ${entry.action} ${entry.target} (${entry.via})`, entry.command],
    ),
    group('Pull requests, as last seen', pullsSeen(run), most, (seen) => {
      const verdict = verdictOnSeen(verdicts, seen);
      return [
        `#${seen.pr} ${seen.state} at ${short(seen.head)}`,
        ...seen.blockers,
        verdict ? verdictText(verdict) : '',
        seen.url,
      ];
    }),
    group('Units', unitsOf(run), most, ({ name, state, owner, branch, closed }) => {
      const verdict = ofSubject.get(name);
      const verified = verdict ? `${verdictText(verdict)} at ${short(verdict.on.head)}` : '';
      return [`${name}: ${state}`, branch, owner ? `owner ${owner}` : '', verified, closed?.note ?? ''];
    }),
    ...added.filter(({ attention }) => !attention),
    group('Other rulings', cheap, most, rulingText),
    group(`Since ${since}`, since === undefined ? [] : [...rowsOf(run, registry, since)], most, rowParts),
  ];
  return {
    attention: [...attentionOf(run, view, most), ...added.filter(({ attention }) => attention)],
    run: run.id,
    source: oneLine(run.start.source.name, 200),
    goal: oneLine(run.start.goal, 400),
    state: view.state,
    steps: stepReports(run, most),
    sections: sections.filter(({ total }) => total > 0),
  };
}
