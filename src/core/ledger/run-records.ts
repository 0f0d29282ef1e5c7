import { Type } from '@sinclair/typebox';
import { approvedDocument, caveat, flag, mark, maybe, oneOf, step, text, texts } from './schema';

const steps = Type.Array(step);

const ending = { reason: text, tree: text, caveats: maybe(Type.Array(caveat)) };

/** The last step, whose gates all held on the tree that the run ended with. With no change to code, none had to. */
const evidence = Type.Object({ step: text, changedCode: flag });

const source = Type.Object({ kind: oneOf('plan', 'playbook', 'task-plan'), name: text, digest: text });

export const coreRecords = {
  started: Type.Object({
    /** `name` is a playbook's name, or a file's path from the top of the checkout. */
    source,
    goal: text,
    /** The user's own words, for the final reviewer. */
    request: maybe(text),
    /** What every step shares: a plan's header, or a playbook's introduction. */
    preamble: text,
    steps,
    root: text,
    branch: maybe(text),
    /** The branch that the work began on, and that it is merged into. */
    baseBranch: maybe(text),
    base: mark,
    session: maybe(text),
    host: text,
    /** Untracked files that the session's earlier checks wrote. */
    byproducts: texts,
    /** The flags of `pawl start` that were set. */
    modes: texts,
    /** Other runs may be started while this one is open. */
    nests: maybe(flag),
    /** The run of which this one is a lane. */
    parent: maybe(text),
  }),
  amended: Type.Object({ digest: text, preamble: text, steps }),
  /** The work turned out larger, and goes on under other steps. What it has changed so far stays part of it. */
  grown: Type.Object({ source, goal: text, preamble: text, steps, modes: texts, nests: maybe(flag) }),
  bound: Type.Object({ session: maybe(text), host: text, request: maybe(text) }),
  /** `base` is there when no work had been done yet, and the run begins afresh in the new place. */
  moved: Type.Object({ root: text, branch: maybe(text), base: maybe(mark) }),
  lane: Type.Object({ step: text, run: text, root: text }),
  /** A lane came back. One that was not merged leaves its task to be built in the run's own checkout. */
  joined: Type.Object({ step: text, merged: flag }),
  paused: Type.Object({ note: text }),
  closed: Type.Object({
    step: text,
    how: oneOf('held', 'skipped', 'waived', 'unchecked', 'unneeded', 'inherited'),
    mark,
    /** A later edit to it opens the step again. */
    approved: maybe(approvedDocument),
  }),
  reopened: Type.Object({ step: text }),
  ended: Type.Union([
    Type.Object({ state: oneOf('complete'), ...ending, evidence }),
    Type.Object({ state: oneOf('unverified', 'abandoned'), ...ending }),
  ]),
  finished: Type.Object({ choice: oneOf('merge', 'pr', 'keep'), detail: text }),

  /** What the user typed or answered while the run was open. */
  said: Type.Object({ text }),
  noted: Type.Object({ step: text, text }),
  named: Type.Object({ step: text, path: text }),
  skipped: Type.Object({ step: text, gates: texts, reason: text }),

  ruling: Type.Object({ step: text, decision: text, why: text, cost: text, evidence: text, byPawl: maybe(flag) }),
  parked: Type.Object({ step: text, question: text, options: texts, fallback: text }),
  /** The host is asking the user about these commands. An empty list withdraws the question. */
  asked: Type.Object({ commands: texts }),
  approved: Type.Object({ step: text, digest: text, via: text }),
  waived: Type.Object({ step: text, gate: text, reason: text, via: text }),
  granted: Type.Object({ action: text, target: text, via: text }),
};
