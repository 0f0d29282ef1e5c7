import type { RunEntry } from '../../core/ledger/schema';
import { entriesOf, type Run } from '../../core/run/fold';
import { errandsOf } from '../units/errands';

type Answer = RunEntry<'errand-answered'> | RunEntry<'verifier-reported'>;

/** A verifier's verdict on one patch. */
export interface PatchVerdict {
  readonly on: RunEntry<'verification'>;
  readonly answer: Answer;
  readonly pass: boolean;
  readonly source: 'observed' | 'reported';
  readonly by: string;
}

/** Oldest first. A verifier's first verdict stands, so nobody can talk it into another. */
export function patchVerdicts(run: Run): PatchVerdict[] {
  const briefs = new Map(entriesOf(run, 'verification').map((brief) => [brief.path, brief]));
  const verdict = (path: string, answer: Answer | undefined, by?: string): PatchVerdict[] => {
    const on = briefs.get(path);
    if (!on || answer?.pass === undefined) return [];
    return [{ on, answer, pass: answer.pass, source: by ? 'observed' : 'reported', by: by ?? run.host }];
  };
  return [
    ...errandsOf(run).flatMap(({ kind, subject, answers, agent }) =>
      kind === 'verify'
        ? verdict(
            subject,
            answers.find(({ pass }) => pass !== undefined),
            agent,
          )
        : [],
    ),
    ...entriesOf(run, 'verifier-reported').flatMap((answer) => verdict(answer.path, answer)),
  ].sort((a, b) => a.answer.seq - b.answer.seq);
}

/** Of the verdicts on one patch, a failure outranks every pass: asking again is no way round it. */
export const decisive = (verdicts: readonly PatchVerdict[]): PatchVerdict | undefined =>
  verdicts.findLast(({ pass }) => !pass) ?? verdicts.findLast(({ source }) => source === 'observed') ?? verdicts.at(-1);

export const loosenedBy = ({ on, answer }: PatchVerdict): string[] => [
  ...on.limits,
  ...(answer.loosens ? [answer.loosens] : []),
];

export const verdictText = ({ pass, source, by, answer }: PatchVerdict): string =>
  `${pass ? 'pass' : 'fail'} (${source}, by ${by}${answer.checked ? `, checked ${answer.checked}` : ''})`;

/** The last sight of each pull request that the run has looked at. */
export const pullsSeen = (run: Run): RunEntry<'pr-seen'>[] => [
  ...new Map(entriesOf(run, 'pr-seen').map((seen) => [seen.pr, seen])).values(),
];

export const verdictOnSeen = (
  verdicts: readonly PatchVerdict[],
  { head, patch }: RunEntry<'pr-seen'>,
): PatchVerdict | undefined => decisive(verdicts.filter(({ on }) => on.head === head || on.patch === patch));
