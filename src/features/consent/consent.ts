import { checkApproval } from '../../core/checks/project-checks';
import type { Approved, RunRecord } from '../../core/ledger/schema';
import { type CurrentStep, currentStep, type Facts } from '../../core/run/facts';
import { entriesOf, hasGate, withRecords } from '../../core/run/fold';
import { gateId, lastNote, type StepContext } from '../../core/run/gate';
import { approvalDigest, digestAt, stepDocument } from '../../core/run/step-document';
import { without } from '../../lib/list';
import { Refusal } from '../../lib/problem';
import { digest } from '../../lib/text/digest';
import { clip, count, oneLine } from '../../lib/text/excerpt';
import { redact } from '../../lib/text/redact';
import { contractKey, unapprovedPermissions } from '../unattended/contract';

const SHOWN_CHARS = 1500;
const KNOWN_LINES = 2000;

/** One question, put once: a yes in chat followed by a dialog asks the user twice. */
export const howToAsk = ({ host }: Facts): string =>
  host.can.ask
    ? 'Run `pawl approve`, which shows it to them and asks. Do not ask for a yes in chat first. A typed `/pawl:approve` also counts.'
    : 'Show it, and ask them to type `/pawl:approve`.';

const REQUIREMENT = /^[\s*#|-]*[A-Z]{1,4}-?\d+\b/;

const linesOf = (text: string): string[] => text.split(/[\r\n]+/).filter((line) => line.trim());

export const asApproved = (path: string, facts: Facts): Approved => ({
  path,
  digest: digestAt(facts, path),
  lines: linesOf(facts.read(path) ?? '')
    .slice(0, KNOWN_LINES)
    .map(digest),
});

/** A dialog shows only a few lines. So what is new since the last yes comes first, or else the requirements do. */
function excerpt(path: string, { run, facts }: StepContext): string[] {
  const lines = linesOf(facts.read(path) ?? '');
  const yeses = [...entriesOf(run, 'closed').flatMap(({ approved }) => approved ?? []), ...entriesOf(run, 'agreed')];
  const before = new Set(yeses.findLast((each) => each.path === path)?.lines);
  if (before.size === 0) {
    const passages = lines.join('\n').split(/\n(?!\s)/);
    const leads = (passage: string): number => Number(REQUIREMENT.test(passage));
    return [`${oneLine(path)}:`, ...passages.sort((a, b) => leads(b) - leads(a))];
  }
  const fresh = lines.filter((line) => !before.has(digest(line)));
  const gone = without([...before], lines.map(digest)).length;
  const heading = `${oneLine(path)}, ${count(gone, 'line')} removed or replaced, ${fresh.length} new:`;
  return [heading, ...(fresh.length > 0 ? fresh : lines)];
}

/** What a yes would approve, in the words that are on record and not in the agent's account of them. */
export function whatIsApproved(facts: Facts): string {
  const context = currentStep(facts);
  const approves = context?.need.approves;
  const edited = approves?.find((record) => record.type === 'agreed')?.path;
  if (!context || (!edited && (approves || !hasGate(context.step, 'approval')))) return '';
  const path = edited ?? stepDocument(context);
  const text = redact((path ? excerpt(path, context) : linesOf(lastNote(context) ?? '')).join('\n'));
  return text && `\n${clip(text.replace(/[^\P{Cc}\n]/gu, ' '), SHOWN_CHARS)}`;
}

/** Commands that speak for the user. When an agent runs one, the hook has the host ask. */
export const USER_COMMANDS = ['approve', 'waive', 'grant'] as const;
export type UserCommand = (typeof USER_COMMANDS)[number];

export const NOUNS = { approve: 'approval', waive: 'waiver', grant: 'grant' };

const AS_PRESENTED = 'The user approved it as it was presented in chat.';

/** The step waits for approval, or for nothing else but the agent's note of what is to be approved. */
export const awaitsApproval = ({ step, need, unmet }: CurrentStep): boolean =>
  need.kind === 'approval' || (unmet.length === 1 && unmet[0]?.name === 'note' && hasGate(step, 'approval'));

function approve(context: CurrentStep, words: readonly string[], via: string): RunRecord[] {
  const { step, need } = context;
  if (need.approves) return [...need.approves];
  if (!awaitsApproval(context)) {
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

function waive({ step, need, unmet: [gate] }: CurrentStep, words: readonly string[], via: string): RunRecord[] {
  const reason = words.join(' ').trim();
  if (!gate) throw new Refusal(`No gate can be waived yet. ${need.missing[0]}`);
  if (!reason)
    throw new Refusal('A waiver needs a reason: `/pawl:waive REASON`, or `pawl waive "REASON"` at a terminal.');
  return [{ type: 'waived', step: step.key, gate: need.waives ?? gateId(gate), reason, via }];
}

function grant(_: CurrentStep, [action, ...target]: readonly string[], via: string): RunRecord[] {
  if (!action || target.length === 0)
    throw new Refusal('A grant names an action and its target: `pawl grant merge 12`.');
  return [{ type: 'granted', action, target: target.join(' '), via }];
}

/** The records of the user's word. Callers must know that it did come from the user. */
export function userRecords(command: UserCommand, facts: Facts, words: readonly string[], via: string): RunRecord[] {
  const current = currentStep(facts);
  if (!current) throw new Refusal('No run is active. `pawl status` shows where things stand.');
  return { approve, waive, grant }[command](current, words, via);
}
