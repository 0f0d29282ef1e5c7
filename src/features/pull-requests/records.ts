import { Type } from '@sinclair/typebox';
import { flag, maybe, oneOf, reviewFinding, text, texts } from '../../core/ledger/parts';

const pr = Type.Integer();

/** What an agent's last message said. */
const answer = {
  text,
  findings: Type.Array(reviewFinding),
  pass: maybe(flag),
  status: maybe(text),
  /** How far a verifier got: the running product, the tests, or only the types. */
  checked: maybe(text),
  /** A pinned limit that the verifier saw loosened. */
  loosens: maybe(text),
  /** The verifier's evidence that a looser limit is justified. */
  proof: maybe(text),
};

export const shippingRecords = {
  /** A pull request as GitHub last showed it. */
  'pr-seen': Type.Object({
    step: text,
    pr,
    url: text,
    branch: text,
    head: text,
    state: oneOf('ready', 'waiting', 'blocked', 'merged', 'closed'),
    blockers: texts,
    /** Known once the commits have been fetched. */
    patch: maybe(text),
  }),
  /** A brief for a verifier was written to `path`. */
  verification: Type.Object({
    step: text,
    /** `#12`, or a unit's name. */
    subject: text,
    path: text,
    head: text,
    /** The branch that the change is against, and the commit where it left that branch. */
    base: text,
    fork: text,
    patch: text,
    /** The pinned limits that the patch loosens. */
    limits: texts,
  }),
  /** A verifier's verdict that came by the CLI, on a host that cannot show it. */
  'verifier-reported': Type.Object({ path: text, ...answer }),
  'limit-signed': Type.Object({ step: text, pr, patch: text, why: text }),
  'pr-merged': Type.Object({ step: text, pr, head: text, commit: text, verifier: text }),

  /** An agent was sent to verify (`subject` is the brief's path) or to own a unit (its name). */
  errand: Type.Object({ step: text, call: text, kind: oneOf('verify', 'unit'), subject: text, resumes: maybe(text) }),
  'errand-linked': Type.Object({ call: text, agent: text }),
  /** The agent used a tool. Recorded every few minutes at most. */
  'errand-active': Type.Object({ agent: text }),
  'errand-answered': Type.Object({ agent: text, ...answer }),

  /** A later record of the same name replaces the brief. */
  unit: Type.Object({
    step: text,
    name: text,
    branch: text,
    /** The commit that its branch began at. */
    from: text,
    minutes: Type.Number(),
    brief: Type.Record(text, text),
  }),
  'unit-closed': Type.Object({ step: text, name: text, how: oneOf('done', 'dropped'), note: text }),
  /** The standing orders in force from here on. */
  orders: Type.Object({ step: text, orders: texts }),
  /** An empty reason lifts the halt. */
  halted: Type.Object({ step: text, reason: text }),
  audited: Type.Object({ step: text, flagged: texts }),
};

declare module '../../core/ledger/schema' {
  interface RunTables {
    pullRequests: typeof shippingRecords;
  }
}
