import {
  MAX_FIX_ROUNDS,
  openFindings,
  roundsUsed,
  ruledAway,
  standingFailures,
  unruled,
} from '../../../core/agents/rounds';
import type { GateRule } from '../../../core/run/gate';
import { asData, count } from '../../../lib/text/excerpt';

/** No failed review stands against the current code. */
export const repair: GateRule = {
  name: 'repair',
  need(context) {
    const failures = standingFailures(context, context.facts.snapshot().tree);
    const [first] = failures;
    if (!first || ruledAway(context, failures)) return undefined;
    const failed = `The ${first.review} review failed`;
    const shared = { alone: true, waives: `review ${first.review}` };
    const round = roundsUsed(context) + 1;
    if (round <= MAX_FIX_ROUNDS) {
      const how = context.step.implementer
        ? 'Dispatch the fix.'
        : 'Fix each finding and run the check. If the findings are wrong, say why: `pawl done "EVIDENCE"`.';
      return {
        ...shared,
        kind: 'fix',
        work: true,
        missing: [`${failed} (fix round ${round} of ${MAX_FIX_ROUNDS}). ${how}`],
      };
    }
    const left = unruled(context, failures);
    const findings = asData(
      openFindings(failures)
        .map(({ severity, text }) => `[${severity}] ${text}`)
        .join('\n') || first.text,
      1500,
    );
    const decide = '`pawl decide "DECISION" --why "…" --cost "COST IF WRONG"`';
    const next = `Rule on ${count(left, 'open finding')}, each with ${decide}. The run then goes on, and the user is told. If later work rests on a finding, amend the task or ask the user.`;
    return {
      ...shared,
      kind: 'ruling',
      missing: [`${failed} after ${MAX_FIX_ROUNDS} fixes. ${next}\n${findings}`],
    };
  },
};
