import { readReport } from '../../../core/agents/agent-report';
import { markOf } from '../../../core/checks/check-record';
import { reaction } from '../../../core/events/reaction';
import type { SessionEntry, SessionRecord } from '../../../core/ledger/schema';
import { activeRun, type Facts } from '../../../core/run/facts';
import { beyondEndedRun, ownChanges } from '../../changes/own-changes';
import { reviewOwed } from '../owed';
import { reviewerInput, sensitiveBrief } from '../sensitive-review';

type Briefed = SessionEntry<'briefed'>;

/** The brief is all that the reviewer is told, so the author cannot say what to overlook. */
export const briefReviewer = reaction('record', ['before-agent'], ({ agent, type, call, model }, facts) => {
  if (agent || type !== facts.host.agentType('reviewer') || activeRun(facts)) return undefined;
  for (const whole of ownChanges(facts)) {
    const change = beyondEndedRun(whole, facts);
    const owed = reviewOwed(change, facts);
    if (!owed) continue;
    const { repo, paths } = change;
    return {
      agentInput: { model: model || reviewerInput(facts).model, prompt: sensitiveBrief(change, owed.paths, facts) },
      session: [{ type: 'briefed', call, root: repo.root, mark: markOf(facts.snapshot(repo)), paths: [...paths] }],
    };
  }
  return undefined;
});

/** The latest record of each call whose review has not ended. */
function awaited(facts: Facts): Briefed[] {
  const ended = new Set(facts.sessionLog('reviewed').map(({ call }) => call));
  const calls = new Map(facts.sessionLog('briefed').map((entry) => [entry.call, entry]));
  return [...calls.values()].filter(({ call }) => !ended.has(call));
}

const ending = ({ call, root, mark, paths }: Briefed, pass?: boolean): SessionRecord => ({
  type: 'reviewed',
  call,
  root,
  mark,
  paths,
  ...(pass !== undefined && { pass }),
});

/** An agent that runs out of turns fires no stop event, and its end is no verdict. */
export const linkReviewer = reaction('record', ['after-agent'], ({ call, started, ended }, facts) => {
  const briefed = awaited(facts).find((each) => each.call === call);
  if (!briefed) return undefined;
  const { root, mark, paths } = briefed;
  return { session: [ended ? ending(briefed) : { type: 'briefed', call, agent: started, root, mark, paths }] };
});

export const hearReviewer = reaction('record', ['agent-stop'], ({ agent, report, continued }, facts) => {
  if (agent?.type !== facts.host.agentType('reviewer')) return undefined;
  const calls = awaited(facts);
  // In the foreground the host has not yet said which call started this agent.
  const briefed =
    calls.find((each) => each.agent === agent.id) ?? calls.findLast((each) => !each.agent && !activeRun(facts));
  if (!briefed) return undefined;
  const { pass } = readReport(report);
  return pass === undefined && !continued
    ? { hold: 'End with one line, `VERDICT: pass` or `VERDICT: fail`, after any findings.' }
    : { session: [ending(briefed, pass)] };
});
