import type { RunEntry } from '../../core/ledger/schema';
import { type Group, group, short } from '../../core/report/group';
import { entriesOf, type Run } from '../../core/run/fold';
import type { View } from '../../core/run/view';
import { patchVerdicts } from '../pull-requests/verdicts';
import { permissionText } from '../unattended/contract';
import { stepIds } from './rows';

export const rulingText = ({ decision, why, cost, evidence }: RunEntry<'ruling'>): string[] => [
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
export function attentionOf(run: Run, view: View, most: number): Group[] {
  const idOf = stepIds(run);
  const verdicts = patchVerdicts(run);
  const reported = [
    ...run.verdicts.flatMap(({ source, step, review, pass, head }) =>
      source === 'reported' ? [{ what: `${idOf(step)} ${review} review`, pass, head }] : [],
    ),
    ...verdicts.flatMap(({ source, on, pass }) =>
      source === 'reported' ? [{ what: on.subject, pass, head: on.head }] : [],
    ),
  ];
  const resumed = entriesOf(run, 'bound').at(-1)?.seq ?? -1;
  const stopped = entriesOf(run, 'stopped').some(({ seq }) => seq > resumed);
  const unfinished = [
    ...(view.state === 'unverified' ? view.missing.map((why) => `Unverified. ${why}`) : []),
    ...(view.state === 'abandoned' ? [`Abandoned. ${entriesOf(run, 'ended').at(-1)?.reason ?? ''}`] : []),
    ...entriesOf(run, 'stopped').flatMap(({ seq, reason }) => (seq > resumed ? [`Stopped. ${reason}`] : [])),
    ...(view.state === 'paused' && !stopped
      ? [`Paused before the goal was met. ${entriesOf(run, 'paused').at(-1)?.note ?? ''}`]
      : []),
    ...(view.warnings ?? []),
  ];
  return [
    group('Caveat', view.caveats, most, ({ code, text }) => [`${code}: ${text}`]),
    group('Waiting for you', view.state === 'waiting' ? view.missing : [], most, (line) => [line]),
    group('Parked question', stillParked(run), most, ({ step, question, options, fallback }) => [
      `${idOf(step)}: ${question}`,
      options.length > 0 ? `options: ${options.join(' / ')}` : '',
      `default: ${fallback}`,
    ]),
    group('Run', unfinished, most, (line) => [line]),
    group('Waived', entriesOf(run, 'waived'), most, ({ step, gate, reason }) => [`${idOf(step)} ${gate}: ${reason}`]),
    group('Reported verdict', reported, most, ({ what, pass, head }) => [
      `${what}: ${pass ? 'pass' : 'fail'} at ${short(head)}, not observed by the host`,
    ]),
    group('Skipped', entriesOf(run, 'skipped'), most, ({ step, gates, reason }) => [
      `${idOf(step)} ${gates.join(', ')}: ${reason}`,
    ]),
    group('Decided without you', entriesOf(run, 'ruling'), most, ({ decision }) => [decision]),
  ].filter(({ total }) => total > 0);
}
