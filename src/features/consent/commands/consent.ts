import { lastOf } from '../../../core/run/fold';
import { Refusal } from '../../../lib/problem';
import type { Command } from '../../../system/cli/command';
import { requireStep, stepOutcome } from '../../../system/cli/run-access';
import { NOUNS, type UserCommand, userRecords } from '../consent';

function forTheUser(name: UserCommand, usage: string, summary: string): Command {
  return {
    name,
    effect: 'user-only',
    printsStep: true,
    usage,
    summary: `${summary} Only the user can: at a terminal, by typing /pawl:${name}, or by allowing an agent's call.`,
    run({ args, runtime, workspace }) {
      const { run, step, facts } = requireStep(workspace);
      const asked = lastOf(run, 'asked')?.commands ?? [];
      const atTerminal = runtime.interactive && facts.host.name === 'none';
      const typed = `/pawl:${name} ${usage.replace(/\[.*/, '')}`.trim();
      if (!atTerminal && !asked.includes(name))
        throw new Refusal(`Only the user can ${name}. Ask them to type \`${typed}\`, or go on with \`pawl next\`.`);
      const records = userRecords(name, facts, args, atTerminal ? 'terminal' : 'host');
      if (!atTerminal) records.push({ type: 'asked', commands: asked.toSpliced(asked.indexOf(name), 1) });
      workspace.record(records);
      return stepOutcome(workspace, { lead: [`The user's ${NOUNS[name]} is on record.`], sameStep: step.id });
    },
  };
}

export const approve = forTheUser(
  'approve',
  '[DESIGN]',
  'Approve what the current step waits for. DESIGN is its note, if it has none yet.',
);
export const waive = forTheUser(
  'waive',
  'REASON',
  'Lift the gate that the current step waits for. The run then ends unverified.',
);
export const grant = forTheUser(
  'grant',
  'ACTION TARGET',
  'Permit one kind of action on one target for this run, such as `merge 12`.',
);
