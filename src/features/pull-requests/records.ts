import { Type } from '@sinclair/typebox';
import { maybe, oneOf, text, texts } from '../../core/ledger/schema';

const pr = Type.Integer();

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
    /** The open pull request below it, which has to land first. */
    stackedOn: maybe(pr),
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
  'limit-signed': Type.Object({ step: text, pr, patch: text, why: text }),
  /** Pawl asked GitHub to merge it. With a merge queue, the merge itself comes later. */
  'pr-merging': Type.Object({ pr, head: text, verifier: text, via: oneOf('grant', 'contract') }),
  'pr-merged': Type.Object({ step: text, pr, head: text, commit: text, verifier: text }),

  /** The standing orders in force from here on. */
  orders: Type.Object({ step: text, orders: texts }),
  /** An empty reason lifts the halt. */
  halted: Type.Object({ step: text, reason: text }),
};

declare module '../../core/ledger/schema' {
  interface RunTables {
    pullRequests: typeof shippingRecords;
  }
}
