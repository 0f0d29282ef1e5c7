import { join } from 'node:path';
import { type AgentInput, agentInput, dispatchLine, pointerTo } from '../../core/agents/dispatch';
import { type AgentCall, foldCalls } from '../../core/agents/fold';
import { markOf } from '../../core/checks/check-record';
import type { HookEvent } from '../../core/events/event';
import { type Decision, deny } from '../../core/events/reaction';
import type { Mark, Repo } from '../../core/run/code';
import type { Facts } from '../../core/run/facts';
import { requestOf } from '../../core/run/request';
import { diffFiles, joinFiles } from '../../lib/diff';
import { bullets, fenced } from '../../lib/text/brief-text';
import { digest } from '../../lib/text/digest';
import { askForReceipt, receiptOf } from './pending-call';
import { reviewerBriefs } from './reviewer-brief';
import { inParts } from './sort-change';

/** The session's own change, when no run is there to review it. */
export interface OutsideChange {
  readonly repo: Repo;
  readonly paths: readonly string[];
  readonly diff: string;
  /** The paths for which a review is needed. */
  readonly why: readonly string[];
  /** A line for each check that ran on this code. */
  readonly checks: readonly string[];
}

/** There is one reviewer here, so it is given more than one of several would be. */
const ROOM_BYTES = 400_000;

/** It belongs to no step, and its code is in `covers`. */
export const SESSION_CALL = {
  type: 'dispatched',
  step: '',
  kind: 'review',
  review: 'final',
  prompt: '',
  tree: '',
} as const;

export function sessionCalls(facts: Facts): AgentCall[] {
  const calls = facts.sessionLog('dispatched');
  return calls.length > 0 ? foldCalls([...calls, ...facts.sessionLog('linked'), ...facts.sessionLog('reported')]) : [];
}

/** Beside git's own files, so that nothing is written into the project. */
const briefPathIn = ({ gitDir }: Repo, { session = '' }: Facts): string =>
  join(gitDir, `pawl-review-${digest(session).slice(0, 8)}.md`);

/** What the model passes on. The hook puts the brief in place of its prompt, or writes it where the prompt says. */
export function outsideReviewer(facts: Facts): AgentInput {
  const path = !facts.host.can.rewriteInput && facts.repo && briefPathIn(facts.repo, facts);
  const prompt = path ? pointerTo(path) : "Review this session's change.";
  return agentInput('reviewer', 'judgement', 'review', prompt, facts);
}

/**
 * The brief is all that the reviewer is told, so the author cannot say what to overlook. The call covers only the files
 * that fit, and the rest still need a review.
 */
export function briefOutsideRun(event: HookEvent<'before-agent'>, change: OutsideChange, facts: Facts): Decision {
  const input = outsideReviewer(facts);
  const { repo, paths, why, checks } = change;
  const snapshot = facts.snapshot(repo);
  const files = diffFiles(change.diff);
  const needed = files.filter(({ path }) => why.includes(path));
  const fits = inParts(files, ROOM_BYTES).length === 1 || needed.length === 0;
  const about = [
    ['What the user said, oldest first', fenced(requestOf(facts))],
    ['The reason for this review', bullets(why)],
    ['Recorded checks', bullets(checks) || 'None.'],
  ] as const;
  const range = `the session's changes, up to ${snapshot.head || 'now'} and uncommitted changes`;
  const subject = { review: 'final', root: repo.root, range, diff: joinFiles(fits ? files : needed), about } as const;
  const { texts, tooLarge } = reviewerBriefs(subject, facts, ROOM_BYTES, 1);
  const [brief = ''] = texts;
  const model = event.model || input.model;
  const covered = (fits ? paths : why).filter((path) => !tooLarge.includes(path));
  const covers = { root: repo.root, mark: markOf(snapshot), paths: covered };
  const call = { ...SESSION_CALL, call: event.call, model: model ?? '', covers };
  if (facts.host.can.rewriteInput) return { agentInput: { ...(model && { model }), prompt: brief }, session: [call] };
  if (event.prompt.trim() !== input.prompt)
    return deny(`A reviewer is told only where its brief is.\n${dispatchLine(input, facts)}`);
  const path = briefPathIn(facts.repo ?? repo, facts);
  const code = receiptOf(path, snapshot.tree);
  return { files: [{ path, text: brief + askForReceipt(code) }], session: [{ ...call, mustRead: { path, code } }] };
}

/** The reviews that ended outside a run, oldest first. Without `pass`, one gave no verdict. */
export function outsideReviews(facts: Facts): { root: string; mark: Mark; paths: readonly string[]; pass?: boolean }[] {
  const byAgents = sessionCalls(facts).flatMap(({ covers, report }) =>
    covers && report ? [{ ...covers, seq: report.seq, ...(report.pass !== undefined && { pass: report.pass }) }] : [],
  );
  return [...byAgents, ...facts.sessionLog('reviewed')].sort((a, b) => a.seq - b.seq);
}
