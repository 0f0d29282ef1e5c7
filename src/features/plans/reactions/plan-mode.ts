import { deny, reaction } from '../../../core/events/reaction';
import { activeRun, type Facts } from '../../../core/run/facts';
import { isError } from '../../../lib/problem/finding';
import { asData } from '../../../lib/text/excerpt';
import { shellWord } from '../../../lib/text/quote';
import { findingLines } from '../lint/output';

const TOPIC = 'plan-mode';
const SHOWN_FINDINGS = 5;

const wasHeld = (facts: Facts): boolean =>
  facts.sessionLog('told').findLast(({ topic }) => topic === TOPIC)?.digest === 'held';
const where = (facts: Facts) => ({ root: facts.repo?.root ?? facts.cwd, settings: facts.settings() });

/** Sends the editor's own plan back for a placeholder, once. After that the user is the judge. */
export const lintHostPlan = reaction('tell', ['before-plan-exit'], ({ plan, path }, facts) => {
  const text = plan || (path && facts.read(path));
  if (!text || !facts.session || wasHeld(facts)) return undefined;
  const { findings } = facts.probe.lintDocument({ ...where(facts), path, text, loose: true }, 'plan');
  const placeholders = findings.filter((finding) => isError(finding) && finding.rule.startsWith('placeholder/'));
  if (placeholders.length === 0) return undefined;
  const lines = findingLines('plan', placeholders.slice(0, SHOWN_FINDINGS)).join('\n');
  return {
    ...deny(
      `The plan has placeholders:\n${asData(lines, 1500)}\nFill them in, or ask the user, then call ExitPlanMode again. It is held only once.`,
    ),
    session: [{ type: 'told', topic: TOPIC, digest: 'held' }],
  };
});

export const offerHostPlan = reaction('tell', ['after-plan-exit'], ({ plan, path }, facts) => {
  const session = wasHeld(facts) ? [{ type: 'told', topic: TOPIC, digest: 'approved' } as const] : [];
  const text = path && (facts.read(path) ?? plan);
  if (!text || !facts.repo || activeRun(facts)) return { session };
  // The offer is made only where `pawl start` would take the plan as it is.
  const { findings } = facts.probe.lintDocument({ ...where(facts), path, text }, 'plan');
  if (findings.some(isError)) return { session };
  return { session, context: `To build this plan with checks and reviews: \`pawl start ${shellWord(path)}\`.` };
});
