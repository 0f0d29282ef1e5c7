import type { RunEntry } from '../../core/ledger/schema';
import { at, type Describers, group, type Section } from '../../core/report/group';
import type { Caveat } from '../../core/run/ending';
import type { Run } from '../../core/run/fold';
import { compact, unique } from '../../lib/list';
import { fewOf, oneLine } from '../../lib/text/excerpt';
import type { Verdict } from './records';
import { latestProofs, reasonGiven } from './subject';

/** The tests that guard the change of one step, or of the whole run, each with how it failed without it. */
export function failuresSeen(run: Run, stepKey?: string): Verdict['guards'] {
  const isTask = run.steps.some(({ key, tasks }) => key === stepKey && tasks);
  return latestProofs(run).flatMap(({ step, guards }) => (!isTask || step === stepKey ? guards : []));
}

export function verdictText({ outcome, why, guards }: Verdict): string {
  if (outcome === 'proven')
    return `Proven: without the change ${fewOf(guards.map(({ test }) => oneLine(test)))} ${guards.length > 1 ? 'fail' : 'fails'}.`;
  return outcome === 'unneeded' ? `No proof is needed. ${why}`.trim() : `Not proven. ${why}`;
}

function notProven(run: Run, { step, outcome, why }: RunEntry<'proof'>): Caveat[] {
  if (outcome === 'proven' || outcome === 'unneeded') return [];
  const task = run.steps.find(({ key, tasks }) => key === step && tasks);
  const reason = outcome === 'unguarded' && reasonGiven(run, step);
  const text = [task && `${task.id}:`, why, reason && `The agent's reason: ${oneLine(reason, 200)}`];
  return [{ code: 'not-proven', text: compact(text).join(' ') }];
}

export function caveats(run: Run): Caveat[] {
  const proofs = latestProofs(run);
  const bent = unique(proofs.flatMap((proof) => proof.bent)).map((each) => oneLine(each, 200));
  return [
    ...proofs.flatMap((proof) => notProven(run, proof)),
    ...(bent[0] ? [{ code: 'tests-changed', text: `${fewOf(bent, 5)}.` } as const] : []),
  ];
}

/** pytest prints a test's source first, and marks the lines of its error with an E. */
const causeIn = (output: string): string => oneLine(output.match(/(?<=^E {3}).*/gm)?.join(' ') ?? output, 200);

export function sections(run: Run, most: number): Section[] {
  const [guards, bent] = [failuresSeen(run), latestProofs(run).flatMap((proof) => proof.bent)];
  return [
    group('Tests that fail without the change', guards, most, ({ test, output }) => [test, causeIn(output)]),
    group('Tests that were changed', bent, most, (each) => [each]),
  ];
}

export const describe: Describers = {
  proof: (proof) => [verdictText(proof), fewOf(proof.bent), at(proof), proof.outcome],
};
