import type { RunEntry } from '../../core/ledger/schema';
import { entriesOf, type Run } from '../../core/run/fold';

/** One spawn or resume of a verifier or of a unit's owner, with what that agent has said since. */
export interface Errand extends RunEntry<'errand'> {
  readonly agent: string | undefined;
  readonly answers: readonly RunEntry<'errand-answered'>[];
}

/** Joined when read, because a foreground agent answers before the host says which call started it. */
export function errandsOf(run: Run): Errand[] {
  const agents = new Map(entriesOf(run, 'errand-linked').map(({ call, agent }) => [call, agent]));
  const byCall = new Map(entriesOf(run, 'errand').map((sent) => [sent.call, sent]));
  const errands = [...byCall.values()].map((sent) => ({
    ...sent,
    agent: sent.resumes ?? agents.get(sent.call),
    answers: [] as RunEntry<'errand-answered'>[],
  }));
  const latest = new Map<string | undefined, (typeof errands)[number]>();
  for (const entry of [...errands, ...entriesOf(run, 'errand-answered')].sort((a, b) => a.seq - b.seq)) {
    if (entry.type === 'errand') latest.set(entry.agent, entry);
    else latest.get(entry.agent)?.answers.push(entry);
  }
  return errands;
}
