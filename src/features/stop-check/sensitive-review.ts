import type { AgentInput } from '../../core/agents/dispatch';
import { thisTurn } from '../../core/events/turn';
import type { Facts } from '../../core/run/facts';
import { joinFiles } from '../../lib/diff';
import { bullets, fenced } from '../../lib/text/brief-text';
import { clip } from '../../lib/text/excerpt';
import type { OwnChange } from '../changes/own-changes';
import { reviewerBrief } from '../reviews/reviewer-brief';
import { diffOf } from './tier';

/** The brief travels as the reviewer's prompt, so that nothing is written into the project. */
const MAX_DIFF_CHARS = 150_000;
const PROMPTS_SHOWN = 3;

/** What the model passes on. The hook puts the brief in place of its prompt. */
export const reviewerInput = ({ host, settings }: Facts): AgentInput => ({
  subagent_type: host.agentType('reviewer'),
  model: settings().models.judgement ?? host.models.judgement,
  description: 'sensitive review',
  prompt: "Review this session's change to sensitive paths.",
});

export function sensitiveBrief(change: OwnChange, sensitive: readonly string[], facts: Facts): string {
  const { repo, base } = change;
  const { head, tree } = facts.snapshot(repo);
  const urgent = new Set(sensitive);
  const files = diffOf(change, facts).toSorted((a, b) => Number(urgent.has(b.path)) - Number(urgent.has(a.path)));
  const diff = joinFiles(files);
  const request = facts.sessionLog('prompted').slice(-PROMPTS_SHOWN);
  const cut = `The diff below is cut short. Read the rest from these files:\n${bullets(change.paths)}`;
  return reviewerBrief({
    review: 'final',
    root: repo.root,
    range: `${base.head || 'the start'}..${head} and uncommitted changes`,
    diff: clip(diff, MAX_DIFF_CHARS),
    asked: [
      ["The user's request", fenced(request.map(({ text }) => text).join('\n---\n'))],
      ['Sensitive paths: the reason for this review', bullets(sensitive)],
      ['Not shown', diff.length > MAX_DIFF_CHARS ? cut : ''],
    ],
    checks: thisTurn(facts, 'checked')
      .filter(({ root, mark }) => root === repo.root && mark.tree === tree)
      .map(({ keys, exit }) => `\`${keys[0]}\` exited ${exit} on this code.`),
  });
}
