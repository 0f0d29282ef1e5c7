import { ifNew, reaction } from '../../../core/events/reaction';
import { thisTurn } from '../../../core/events/turn';
import type { SessionRecord } from '../../../core/ledger/schema';
import type { Facts } from '../../../core/run/facts';
import { entriesOf } from '../../../core/run/fold';
import { digest } from '../../../lib/text/digest';
import { fewOf } from '../../../lib/text/excerpt';
import { beyondEndedRun, type OwnChange, ownChanges } from '../../changes/own-changes';
import { underContract } from '../../unattended/contract';
import { checkOwed, reviewOwed } from '../owed';
import { reviewerInput } from '../sensitive-review';
import { tierOf } from '../tier';
import { ruledOut } from '../wishes';

interface Debt {
  /** For the model: what is missing, and the next command. */
  readonly hold: string;
  /** For the user, when the agent stops all the same. */
  readonly notice: string;
}

function debtsOf(whole: OwnChange, facts: Facts): Debt[] {
  const change = beyondEndedRun(whole, facts);
  const [check, review] = [checkOwed(change, facts), reviewOwed(change, facts)];
  const debts: Debt[] = [];
  if (check && !ruledOut('tests', facts)) {
    const files = fewOf(change.paths);
    debts.push({
      hold: check.failed
        ? `The tests failed on your change to ${files}. Fix it and run \`${check.command}\`, or tell the user that they fail.`
        : `No passing check on this code. Run \`${check.command}\` with no pipe, since you changed ${files}.`,
      notice: `${check.failed ? 'the tests failed' : 'no check has passed'} on the change to ${files}`,
    });
  }
  if (review && !ruledOut('review', facts)) {
    const files = fewOf(review.paths);
    const first = review.failed ? 'Its review failed: fix the findings, then' : check ? 'Then' : 'So';
    debts.push({
      hold: `A sensitive path changed (${files}), which needs one review. ${first} dispatch the reviewer; Pawl briefs it.\n${facts.host.agentTool} input: ${JSON.stringify(reviewerInput(facts))}`,
      notice: `the sensitive change to ${files} has no passing review`,
    });
  }
  return debts;
}

/** Whoever has just paused the run wants the work to stop where it is. */
function justPaused(facts: Facts): boolean {
  const run = facts.run();
  const pausedAt = run?.phase === 'paused' ? entriesOf(run, 'paused').at(-1)?.at : undefined;
  return pausedAt !== undefined && pausedAt >= (facts.sessionLog('prompted').at(-1)?.at ?? '');
}

/** Holds a stop at most once per human prompt, and never twice on the same code. After that the user is told. */
export const holdStop = reaction('record', ['stop'], ({ agent, continued, cancelled, background }, facts) => {
  if (agent || cancelled || background) return undefined;
  const changes = ownChanges(facts);
  if (changes.length === 0) return undefined;
  const session: SessionRecord[] = changes.map((change) => tierOf(change, facts));
  const debts = underContract(facts) || justPaused(facts) ? [] : changes.flatMap((change) => debtsOf(change, facts));
  if (debts.length === 0) return { session };

  const state = digest(changes.map(({ repo }) => facts.snapshot(repo).tree).join());
  const heldBefore =
    thisTurn(facts, 'held').some(({ what }) => what === 'stop') ||
    facts.sessionLog('held').some((held) => held.state === state);
  if (!continued && !heldBefore) {
    const hold = debts.map((debt) => debt.hold).join('\n');
    return { hold, session: [...session, { type: 'held', what: 'stop', state }] };
  }
  const notice = `Pawl: ${debts.map((debt) => debt.notice).join('; ')}.`;
  const told = ifNew(facts, 'owed', state + notice);
  return told ? { notice, session: [...session, told] } : { session };
});
