import { Type } from '@sinclair/typebox';
import { flag, maybe, oneOf, review, reviewFinding, text } from '../ledger/parts';
import type { NeedKind } from '../run/gate';

const findings = Type.Array(reviewFinding);

export const agentRecords = {
  dispatched: Type.Object({
    call: text,
    step: text,
    kind: Type.Unsafe<NeedKind>(text),
    review: maybe(review),
    model: text,
    /** A digest, to tell a retry with new context from a repeat. */
    prompt: text,
    tree: text,
  }),
  linked: Type.Object({ call: text, agent: text }),
  reported: Type.Object({
    agent: text,
    text,
    status: maybe(oneOf('DONE', 'DONE_WITH_CONCERNS', 'NEEDS_CONTEXT', 'BLOCKED')),
    noRed: maybe(text),
    /** The host did not show the report, so the evidence alone has to speak for the agent. */
    unseen: maybe(flag),
    pass: maybe(flag),
    findings,
    tree: text,
    head: text,
  }),
  /** A verdict that came by the CLI. Those of subagents are folded from their reports. */
  verdict: Type.Object({
    step: text,
    review,
    pass: flag,
    findings,
    text,
    source: oneOf('observed', 'reported'),
    by: text,
    tree: text,
    head: text,
  }),
};

declare module '../ledger/schema' {
  interface RunTables {
    agents: typeof agentRecords;
  }
}
