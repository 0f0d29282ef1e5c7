import { Type } from '@sinclair/typebox';
import { flag, mark, maybe, oneOf, review, reviewFinding, text, texts } from '../ledger/schema';
import type { NeedKind } from '../run/gate';

const findings = Type.Array(reviewFinding);

/** What a reviewer was handed. */
const shown = {
  /** The code at that moment, and the files of the change. */
  covers: maybe(Type.Object({ root: text, mark, paths: texts })),
  /** Its share of a change that was too large for one reviewer. */
  part: maybe(Type.Object({ n: Type.Integer(), of: Type.Integer() })),
  /** Files of the change that no reviewer could be shown. */
  unshown: maybe(texts),
};

/** What only a verifier reports. */
const verified = {
  /** How far it got: the running product, the tests, or only the types. */
  checked: maybe(text),
  /** A pinned limit that it saw loosened. */
  loosens: maybe(text),
  /** Its evidence that a looser limit is justified. */
  proof: maybe(text),
};

/** One call to an agent. A run's ledger holds them, and so does a session's for a review outside a run. */
export const callRecords = {
  dispatched: Type.Object({
    call: text,
    step: text,
    kind: Type.Unsafe<NeedKind | 'verify' | 'unit'>(text),
    review: maybe(review),
    /** For a call that is not a step's own work: a unit's name, or the path of a verifier's brief. */
    subject: maybe(text),
    /** The agent, where it is known already. */
    agent: maybe(text),
    model: text,
    /** A digest, to tell a retry with new context from a repeat. */
    prompt: text,
    tree: text,
    /** The brief was not in the prompt. The reviewer has to open `path`, or quote the `code` at its end. */
    mustRead: maybe(Type.Object({ path: text, code: text })),
    ...shown,
  }),
  /** The host named the call's agent, or said what the call cost. */
  linked: Type.Object({ call: text, agent: text, tokens: maybe(Type.Number()), ms: maybe(Type.Number()) }),
  reported: Type.Object({
    agent: text,
    text,
    status: maybe(oneOf('DONE', 'DONE_WITH_CONCERNS', 'NEEDS_CONTEXT', 'BLOCKED')),
    noRed: maybe(text),
    discoveries: maybe(texts),
    /** The host did not show the report, so the evidence alone has to speak for the agent. */
    unseen: maybe(flag),
    pass: maybe(flag),
    findings,
    /** The reviewer was sent straight on to this review. */
    next: maybe(review),
    /** The agent was sent back for what this report lacked, so its call is still open. */
    sentBack: maybe(flag),
    /** Empty for an agent that does not work in this checkout. */
    tree: text,
    head: text,
    ...verified,
  }),
  /** An agent opened a brief that could not be put in its prompt. */
  'brief-read': Type.Object({ agent: text, path: text }),
};

/** A verdict that came by the CLI. Those of agents are folded from their reports. */
const verdict = Type.Object({
  step: text,
  review,
  subject: maybe(text),
  pass: flag,
  findings,
  text,
  source: oneOf('observed', 'reported'),
  by: text,
  tree: text,
  head: text,
  ...shown,
  ...verified,
});

export const agentRecords = { ...callRecords, verdict };

declare module '../ledger/schema' {
  interface RunTables {
    agents: typeof agentRecords;
  }
  interface SessionTables {
    agents: typeof callRecords;
  }
}
