import type { RunEntry } from '../../core/ledger/schema';
import type { Caveat } from '../../core/run/ending';
import { entriesOf, type Run } from '../../core/run/fold';
import { compact, unique, uniqueBy } from '../../lib/list';
import { fewOf } from '../../lib/text/excerpt';

type Answer = RunEntry<'reported' | 'verdict'>;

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
    ...run.dispatches.flatMap(({ kind, subject = '', report, agent }) =>
      kind === 'verify' ? verdict(subject, report, agent) : [],
    ),
    ...entriesOf(run, 'verdict').flatMap((answer) => verdict(answer.subject ?? '', answer)),
  ].sort((a, b) => a.answer.seq - b.answer.seq);
}

export function reportedPasses(run: Run): Caveat[] {
  const subjects = patchVerdicts(run).flatMap(({ pass, source, on }) =>
    pass && source === 'reported' ? [on.subject] : [],
  );
  const text = `The verifier's pass of ${fewOf(unique(subjects))} was reported by an agent, not observed.`;
  return subjects.length > 0 ? [{ code: 'reported-verdict', text }] : [];
}

/** Of the verdicts on one patch, a failure outranks every pass: asking again is no way round it. */
export const decisive = (verdicts: readonly PatchVerdict[]): PatchVerdict | undefined =>
  verdicts.findLast(({ pass }) => !pass) ?? verdicts.findLast(({ source }) => source === 'observed') ?? verdicts.at(-1);

export const loosenedBy = ({ on, answer }: PatchVerdict): string[] => compact([...on.limits, answer.loosens]);

export const verdictText = ({ pass, source, by, answer }: PatchVerdict): string =>
  `${pass ? 'pass' : 'fail'} (${source}, by ${by}${answer.checked ? `, checked ${answer.checked}` : ''})`;

/** Each pull request that the run has looked at, as it was last seen. */
export const pullsSeen = (run: Run): RunEntry<'pr-seen'>[] => uniqueBy(entriesOf(run, 'pr-seen'), ({ pr }) => pr);

export const verdictOnSeen = (run: Run, { head, patch }: RunEntry<'pr-seen'>): PatchVerdict | undefined =>
  decisive(patchVerdicts(run).filter(({ on }) => on.head === head || on.patch === patch));
