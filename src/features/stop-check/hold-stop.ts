import { ifNew, reaction } from '../../core/events/reaction';
import { thisTurn } from '../../core/events/turn';
import type { SessionRecord } from '../../core/ledger/schema';
import type { Facts } from '../../core/run/facts';
import { lastOf } from '../../core/run/fold';
import { compact } from '../../lib/list';
import { digest } from '../../lib/text/digest';
import { beyondEndedRun, type OwnChange, ownChanges, ranSinceMark } from '../changes/own-changes';
import { hasUser } from './growth';
import { type Missing, missingCheck } from './missing-check';
import { missingReview } from './missing-review';

/** The model can read what the user asked for, so no prompt is searched for words here. */
const UNLESS = 'If the user told you not to, say so and stop.';

function missingFrom(whole: OwnChange, facts: Facts, reply: string): Missing[] {
  const change = beyondEndedRun(whole, facts);
  const check = missingCheck(change, facts, reply);
  return compact([check, missingReview(change, facts, !!check?.hold)]);
}

/** Whoever has just paused the run wants the work to stop where it is. */
function justPaused(facts: Facts): boolean {
  const run = facts.run();
  const pausedAt = run?.phase === 'paused' ? lastOf(run, 'paused')?.at : undefined;
  return pausedAt !== undefined && pausedAt >= (facts.sessionLog('prompted').at(-1)?.at ?? '');
}

/** Holds a stop at most once per human prompt, and never twice on the same code. After that the user is told. */
export const holdStop = reaction('record', ['stop'], (event, facts) => {
  const { agent, continued, cancelled, background, agentsRunning, message } = event;
  if (agent || cancelled || (agentsRunning ?? background) || !hasUser(facts)) return undefined;
  const changes = ownChanges(facts);
  // A check that is still running wakes the agent when it ends. A server in the background never does.
  if (changes.length === 0 || changes.some(({ repo }) => facts.probe.checking(repo))) return undefined;
  const session: SessionRecord[] = changes.map(({ repo }) => ({ type: 'judged', root: repo.root }));
  const goesOnAlone = facts.registry.features.some(({ unattended }) => unattended?.(facts));
  const missing =
    goesOnAlone || justPaused(facts) ? [] : changes.flatMap((change) => missingFrom(change, facts, message));
  if (missing.length === 0) return { session };

  const state = digest(changes.map(({ repo }) => facts.snapshot(repo).tree).join());
  const heldBefore =
    thisTurn(facts, 'held').some(({ what }) => what === 'stop') ||
    facts.sessionLog('held').some((held) => held.state === state);
  const holds = missing.flatMap(({ hold }) => hold ?? []);
  if (holds.length > 0 && !continued && !heldBefore)
    return { hold: [...holds, UNLESS].join('\n'), session: [...session, { type: 'held', what: 'stop', state }] };
  const notice = `Pawl: ${missing.map((each) => each.notice).join('; ')}.`;
  const told = ifNew(facts, 'missing evidence', state + notice);
  return told ? { notice, session: [...session, told] } : { session };
});

/** A tool that Pawl cannot read, such as an MCP server's, may write any file. The stop then looks at the tree. */
export const noteOtherTool = reaction('record', ['before-tool'], (_, facts) => {
  const repo = facts.workRepo();
  return repo && !ranSinceMark(facts, repo).has('write')
    ? { session: [{ type: 'ran', root: repo.root, did: 'write' }] }
    : undefined;
});
