import type { Step } from '../ledger/records/parts';
import type { RunEntry } from '../ledger/schema';
import { activeRun, type Facts } from '../run/facts';
import { entriesOf, type Run } from '../run/fold';

export type Contract = RunEntry<'contract'>;
type Permission = Contract['permissions'][number];

export const contractOf = (run: Run): Contract | undefined => entriesOf(run, 'contract').at(-1);

export const stepWith = (run: Run, gate: string): Step | undefined =>
  run.steps.find(({ gates }) => gates.some(({ name }) => name === gate));

/** The current step as the ledger has it, which costs no look at the tree. */
export const openStepKey = (run: Run): string => run.steps.find(({ key }) => !run.closed.has(key))?.key ?? '';

/** The contract, once the step that agrees it has closed. */
export function contractInForce(run: Run): Contract | undefined {
  const step = stepWith(run, 'contract');
  return !step || run.closed.has(step.key) ? contractOf(run) : undefined;
}

export function underContract(facts: Facts): boolean {
  const run = activeRun(facts);
  return run !== undefined && contractInForce(run) !== undefined;
}

const same = (a: Permission) => (b: Permission) => a.action === b.action && a.target === b.target;

/** The contract's permissions that were in it when the user last said yes. */
export function approvedPermissions(run: Run): Permission[] {
  const step = stepWith(run, 'contract');
  const yes = entriesOf(run, 'approved').findLast((approval) => approval.step === step?.key);
  const seen = entriesOf(run, 'contract').findLast(({ seq }) => yes && seq < yes.seq);
  return contractOf(run)?.permissions.filter((permission) => seen?.permissions.some(same(permission))) ?? [];
}

export function unapprovedPermissions(run: Run): Permission[] {
  const approved = approvedPermissions(run);
  return contractOf(run)?.permissions.filter((permission) => !approved.some(same(permission))) ?? [];
}

export const permissionText = ({ action, target }: Permission): string => `${action} ${target}`;
