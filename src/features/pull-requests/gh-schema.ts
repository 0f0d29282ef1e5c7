import { type Static, type TSchema, Type } from '@sinclair/typebox';
import { flag, maybe, text } from '../../core/ledger/schema';

const orNull = <Schema extends TSchema>(schema: Schema) => Type.Union([schema, Type.Null()]);
const word = maybe(orNull(text));
const commitId = Type.String({ pattern: '^[0-9a-f]{40,64}$' });

/** A check run has a name, a status and a conclusion. A commit status has a context and a state. */
const check = Type.Object({
  name: word,
  workflowName: word,
  status: word,
  conclusion: word,
  startedAt: word,
  detailsUrl: word,
  context: word,
  state: word,
  targetUrl: word,
});

const link = {
  number: Type.Integer(),
  url: Type.String({ pattern: '^https?://[^/\\s]+/[^/\\s]+/[^/\\s]+/pull/\\d+$' }),
  state: text,
  headRefName: text,
  headRefOid: commitId,
  baseRefName: text,
  isCrossRepository: flag,
};

const pull = Type.Object({
  ...link,
  title: text,
  body: text,
  isDraft: flag,
  mergeable: text,
  mergeStateStatus: text,
  reviewDecision: orNull(text),
  mergeCommit: orNull(Type.Object({ oid: text })),
  statusCheckRollup: orNull(Type.Array(check)),
});

const comment = Type.Object({ author: orNull(Type.Object({ login: text })), body: text, url: text });

const thread = Type.Object({
  id: text,
  isResolved: flag,
  isOutdated: flag,
  path: text,
  line: orNull(Type.Integer()),
  comments: Type.Object({ totalCount: Type.Integer(), nodes: Type.Array(comment) }),
});

const nodes = <Schema extends TSchema>(schema: Schema) => Type.Object({ nodes: Type.Array(schema) });
const rollup = Type.Object({ contexts: nodes(Type.Object({ name: text, isRequired: flag })) });

const page = Type.Object({
  viewerDefaultMergeMethod: text,
  defaultBranchRef: orNull(Type.Object({ name: text })),
  pullRequest: Type.Object({
    baseRef: orNull(Type.Object({ target: Type.Object({ oid: text }) })),
    isInMergeQueue: maybe(flag),
    commits: maybe(nodes(Type.Object({ commit: Type.Object({ statusCheckRollup: orNull(rollup) }) }))),
    reviewThreads: Type.Object({ nodes: Type.Array(thread), pageInfo: Type.Object({ hasNextPage: flag }) }),
  }),
});

export const ghAnswers = { pull, links: Type.Array(Type.Object(link)), page };

export type GhAnswer<Name extends keyof typeof ghAnswers> = Static<(typeof ghAnswers)[Name]>;
export type GhCheck = Static<typeof check>;
export type Thread = Static<typeof thread>;
