import { join } from 'node:path';
import type { AgentCall } from '../../core/agents/fold';
import type { RunEntry } from '../../core/ledger/schema';
import type { Facts } from '../../core/run/facts';
import { entriesOf, type Run } from '../../core/run/fold';

export interface Unit extends RunEntry<'unit'> {
  readonly state: 'queued' | 'running' | 'reported' | 'done' | 'dropped';
  /** Every spawn and resume of an owner, the latest last. */
  readonly calls: readonly AgentCall[];
  readonly owner: string | undefined;
  readonly report: AgentCall['report'];
  readonly closed: RunEntry<'unit-closed'> | undefined;
}

/** Fit for a branch and a file. */
export const unitName = (text: string): string =>
  (text.trim().split('\n')[0] ?? '')
    .slice(0, 60)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '');

export const briefPathOf = (run: Run, name: string, facts: Facts): string =>
  join(facts.runFolder(run), `${name}-unit.md`);

export function unitsOf(run: Run): Unit[] {
  const briefs = new Map(entriesOf(run, 'unit').map((unit) => [unit.name, unit]));
  const closings = new Map(entriesOf(run, 'unit-closed').map((closed) => [closed.name, closed]));
  const sent = new Map([...briefs.keys()].map((name) => [name, [] as AgentCall[]]));
  for (const call of run.dispatches) if (call.kind === 'unit') sent.get(call.subject ?? '')?.push(call);
  return [...briefs.values()].map((unit) => {
    const calls = sent.get(unit.name) ?? [];
    const last = calls.at(-1);
    const report = last?.report;
    const closed = closings.get(unit.name);
    const state = closed?.how ?? (report ? 'reported' : last ? 'running' : 'queued');
    return { ...unit, state, calls, owner: last?.agent, report, closed };
  });
}
