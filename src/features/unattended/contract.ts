import type { RunEntry } from '../../core/ledger/schema';
import { activeRun, type Facts } from '../../core/run/facts';
import { entriesOf, lastOf, type Run, stepWith } from '../../core/run/fold';
import { oneLine } from '../../lib/text/excerpt';

export type Contract = RunEntry<'contract'>;
type Permission = Contract['permissions'][number];

export const contractOf = (run: Run): Contract | undefined => lastOf(run, 'contract');

/** The contract, once the step that agrees it has closed. */
export function contractInForce(run: Run): Contract | undefined {
  const step = stepWith(run, 'contract');
  return !step || run.closed.has(step.key) ? contractOf(run) : undefined;
}

export function underContract(facts: Facts): boolean {
  const run = activeRun(facts);
  return run !== undefined && contractInForce(run) !== undefined;
}

/** The step that an approval of the contract is recorded under. */
export const contractKey = (run: Run): string => stepWith(run, 'contract')?.key ?? 'the contract';

const same = (a: Permission) => (b: Permission) => a.action === b.action && a.target === b.target;

/** The contract's permissions that were in it when the user last said yes. */
export function approvedPermissions(run: Run): Permission[] {
  const key = contractKey(run);
  const yes = entriesOf(run, 'approved').findLast(({ step }) => step === key);
  const seen = entriesOf(run, 'contract').findLast(({ seq }) => yes && seq < yes.seq);
  return contractOf(run)?.permissions.filter((permission) => seen?.permissions.some(same(permission))) ?? [];
}

export function unapprovedPermissions(run: Run): Permission[] {
  const approved = approvedPermissions(run);
  return contractOf(run)?.permissions.filter((permission) => !approved.some(same(permission))) ?? [];
}

export const permissionText = ({ action, target }: Permission): string => `${action} ${target}`;

export function termsText({ goal, until, permissions, wayOut, rounds, hours, tokens }: Contract): string {
  const commands = until.map(({ command }) => `\`${oneLine(command, 400)}\``);
  return [
    `Goal: ${oneLine(goal, 400)}`,
    `Finished when: ${commands.length > 0 ? `these pass: ${commands.join(', ')}` : "the run's steps close"}`,
    `Permissions: ${permissions.map((each) => oneLine(permissionText(each), 300)).join('; ') || 'none'}`,
    `Way out: ${oneLine(wayOut, 400)}`,
    `Limit: ${rounds} rounds${hours ? ` or ${hours} hours` : ''}${tokens ? ` or ${tokens} tokens` : ''}`,
  ].join('\n');
}
