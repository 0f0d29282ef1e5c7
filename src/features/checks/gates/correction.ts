import { checkApproval, corrections, isBySettings } from '../../../core/checks/project-checks';
import { type Required, resultNow } from '../../../core/checks/required';
import { isPass } from '../../../core/checks/results';
import type { Need, StepContext } from '../../../core/run/gate';
import { nobodyThere } from '../../../core/run/presence';
import { oneLine } from '../../../lib/text/excerpt';
import { setCommand } from '../listing';

export function howToCorrect({ named, reason }: Required): string {
  if (named) return `To correct the command: ${setCommand(named)}, then \`pawl approve\`.`;
  return reason === 'task' ? 'If the check itself is wrong, correct it in the plan.' : '';
}

/** A check that the settings have replaced, or that no longer works and has a successor, waits for the user's yes. */
export function correctionNeed(context: StepContext): Need | undefined {
  const { run, facts } = context;
  const waiting = corrections(run, facts).filter((each) => {
    if (isBySettings(each)) return !nobodyThere(facts);
    const result = each.was && resultNow(context, each.was.key);
    return result && !isPass(result) && (result.outcome !== 'failed' || !each.now);
  });
  if (waiting.length === 0) return undefined;
  const shown = (check: { key: string } | undefined): string => (check ? `\`${oneLine(check.key, 100)}\`` : 'none');
  const what = waiting.map(({ was, now }) => `${(now ?? was)?.name} from ${shown(was)} to ${shown(now)}`).join(' and ');
  return {
    kind: 'approval',
    code: 'check-corrected',
    user: true,
    alone: true,
    approves: checkApproval(context),
    missing: [
      `The user must approve changing the check ${what}. Run \`pawl approve\`, which asks them. It is no waiver. If they say no, put the check back.`,
    ],
  };
}
