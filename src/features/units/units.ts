import { join } from 'node:path';
import type { RunEntry } from '../../core/ledger/schema';
import type { Facts } from '../../core/run/facts';
import { entriesOf, type Run } from '../../core/run/fold';
import { hasGate } from '../../core/run/steps';
import { type Errand, errandsOf } from './errands';

export interface Unit extends RunEntry<'unit'> {
  readonly state: 'queued' | 'running' | 'reported' | 'done' | 'dropped';
  /** Every spawn and resume of an owner, the latest last. */
  readonly errands: readonly Errand[];
  readonly owner: string | undefined;
  readonly report: RunEntry<'errand-answered'> | undefined;
  readonly closed: RunEntry<'unit-closed'> | undefined;
}

/** A run coordinates if one of its steps waits for units, so a project's own playbook can too. */
export const coordinates = (run: Run): boolean =>
  run.start.source.kind === 'playbook' && run.steps.some((each) => hasGate(each, 'units'));

export const standingOrders = (run: Run): readonly string[] => entriesOf(run, 'orders').at(-1)?.orders ?? [];

export const haltReason = (run: Run): string => entriesOf(run, 'halted').at(-1)?.reason ?? '';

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
  const sent = new Map([...briefs.keys()].map((name) => [name, [] as Errand[]]));
  for (const errand of errandsOf(run)) if (errand.kind === 'unit') sent.get(errand.subject)?.push(errand);
  return [...briefs.values()].map((unit) => {
    const errands = sent.get(unit.name) ?? [];
    const last = errands.at(-1);
    const report = last?.answers.findLast(({ status }) => status) ?? last?.answers.at(-1);
    const closed = closings.get(unit.name);
    const state = closed?.how ?? (report ? 'reported' : last ? 'running' : 'queued');
    return { ...unit, state, errands, owner: last?.agent, report, closed };
  });
}
