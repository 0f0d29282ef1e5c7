import { checkApproval } from '../../core/checks/project-checks';
import type { RunRecord } from '../../core/ledger/schema';
import type { Facts } from '../../core/run/facts';
import { withRecords } from '../../core/run/fold';
import { gateId } from '../../core/run/gate';
import { approvalDigest } from '../../core/run/step-document';
import { Refusal } from '../../lib/problem/errors';
import { contractKey, unapprovedPermissions } from '../unattended/contract';

/** Commands that speak for the user. When an agent runs one, the hook has the host ask. */
export const USER_COMMANDS = ['approve', 'waive', 'grant'] as const;
export type UserCommand = (typeof USER_COMMANDS)[number];

function currentOf(facts: Facts) {
  const position = facts.position();
  if (!position?.current || position.run.phase !== 'open')
    throw new Refusal('No run is active. `pawl status` shows where things stand.');
  return { ...position.current, context: { run: position.run, step: position.current.step, facts } };
}

const AS_PRESENTED = 'The user approved it as it was presented in chat.';

/** The step waits for approval, or for nothing else but the agent's note of what is to be approved. */
export function awaitsApproval(facts: Facts): boolean {
  const { step, need, unmet = [] } = facts.position()?.current ?? {};
  const onlyNote = unmet.length === 1 && unmet[0]?.name === 'note';
  return need?.kind === 'approval' || (onlyNote && step?.gates.some(({ name }) => name === 'approval') === true);
}

function approve(facts: Facts, words: readonly string[], via: string): RunRecord[] {
  const { step, need, context } = currentOf(facts);
  if (need.approves) return [...need.approves];
  if (!awaitsApproval(facts)) {
    const corrected = checkApproval(context);
    if (corrected.length > 0) return corrected;
    if (unapprovedPermissions(context.run).length === 0)
      throw new Refusal(`Nothing waits for approval. ${need.missing[0]}`);
    return [{ type: 'approved', step: contractKey(context.run), digest: '', via }];
  }
  const note: RunRecord[] =
    need.kind === 'approval' ? [] : [{ type: 'noted', step: step.key, text: words.join(' ').trim() || AS_PRESENTED }];
  const digest = approvalDigest({ ...context, run: withRecords(context.run, note) });
  return [...note, { type: 'approved', step: step.key, digest, via }];
}

function waive(facts: Facts, words: readonly string[], via: string): RunRecord[] {
  const { step, need, unmet } = currentOf(facts);
  const [gate] = unmet;
  const reason = words.join(' ').trim();
  if (!gate) throw new Refusal(`No gate can be waived yet. ${need.missing[0]}`);
  if (!reason)
    throw new Refusal('A waiver needs a reason: `/pawl:waive REASON`, or `pawl waive "REASON"` at a terminal.');
  return [{ type: 'waived', step: step.key, gate: need.waives ?? gateId(gate), reason, via }];
}

function grant(facts: Facts, [action, ...target]: readonly string[], via: string): RunRecord[] {
  currentOf(facts);
  if (!action || target.length === 0)
    throw new Refusal('A grant names an action and its target: `pawl grant merge 12`.');
  return [{ type: 'granted', action, target: target.join(' '), via }];
}

/** The records of the user's word. Callers must know that it did come from the user. */
export const userRecords = (command: UserCommand, facts: Facts, words: readonly string[], via: string): RunRecord[] =>
  ({ approve, waive, grant })[command](facts, words, via);
