import type { RunEntry } from '../../core/ledger/schema';
import { type Group, group, short } from '../../core/report/group';
import { entriesOf, type Run } from '../../core/run/fold';
import type { View } from '../../core/run/view';
import { loosenedBy, patchVerdicts } from '../pull-requests/verdicts';
import { permissionText } from '../unattended/contract';
import { unitsOf } from '../units/units';
import { stepIds } from './rows';

const CHEAP =
  /^\W{0,9}(?:very )?(?:none|nothing|n\/a|no cost|low|small|tiny|trivial|minor|minimal|cheap|negligible|cosmetic|(?:a|one|a few|\d{1,2}) (?:quick |small )?(?:rename|line|minute|edit|revert))s?\b/i;
const HEAVY =
  /\b(?:data|los[st]|secur|leak|auth|money|bill|pay|charge|prod|outage|down|migrat|customer|user|irrevers|break|corrupt|but|unless|high)/i;

/** A cost is free text in any language, so a ruling is costly unless it plainly says that it is not. */
export const isCostly = ({ cost }: RunEntry<'ruling'>): boolean => !CHEAP.test(cost) || HEAVY.test(cost);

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
  const unfinished = [
    ...(view.state === 'unverified' ? view.missing.map((why) => `Unverified. ${why}`) : []),
    ...(view.state === 'abandoned' ? [`Abandoned. ${entriesOf(run, 'ended').at(-1)?.reason ?? ''}`] : []),
    ...entriesOf(run, 'stopped').flatMap(({ seq, reason }) => (seq > resumed ? [`Stopped. ${reason}`] : [])),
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
    group('Costly ruling', entriesOf(run, 'ruling').filter(isCostly), most, rulingText),
    group(
      'Looser limit',
      verdicts.filter((verdict) => verdict.pass && loosenedBy(verdict).length > 0),
      most,
      (verdict) => [
        `${verdict.on.subject}: ${loosenedBy(verdict).join(', ')}`,
        `proof: ${verdict.answer.proof ?? 'none'}`,
      ],
    ),
    group(
      'Dropped unit',
      unitsOf(run).filter(({ state }) => state === 'dropped'),
      most,
      ({ name, closed }) => [`${name}: ${closed?.note}`],
    ),
  ].filter(({ total }) => total > 0);
}
