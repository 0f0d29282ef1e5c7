import type { HostProfile } from '../run/host';
import type { HookEvent } from './event';
import { type Decision, deny } from './reaction';

const CANNOT_ASK = 'This editor cannot stop to ask the user. Leave the command for them to run.';

/**
 * One reaction's decision as this host can carry it out. It runs before anything is recorded, so the ledger never says
 * that the user was asked, or a stop was held, when neither happened.
 */
export function fit(wanted: Decision, { can }: HostProfile, event?: HookEvent): Decision {
  // What was read is a respelling, and not the line that will run.
  if (wanted.permission === 'allow' && event?.kind === 'before-shell' && event.dialect) return {};
  if (wanted.permission === 'ask' && !can.ask)
    return deny(`${wanted.reason ?? ''}\n${wanted.ifNotAsked ?? CANNOT_ASK}`.trim());
  const prompt = can.rewriteInput ? undefined : wanted.agentInput?.prompt;
  if (prompt && event?.kind === 'before-agent' && prompt.trim() !== event.prompt.trim())
    return deny(`Dispatch it with this prompt, unchanged: ${JSON.stringify(prompt)}`);
  if (wanted.hold && !can.holdStop) return { notice: wanted.notice ?? wanted.hold };
  return wanted;
}
