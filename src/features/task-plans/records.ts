import { Type } from '@sinclair/typebox';
import { flag, maybe, oneOf, text, texts } from '../../core/ledger/schema';

export const planningRecords = {
  /** What the user has agreed to: the plan at the start, or at their last yes. `phases` maps step keys to names. */
  'plan-scope': Type.Object({
    goal: text,
    phases: Type.Array(Type.Object({ step: text, name: text })),
    language: oneOf('en', 'ko'),
  }),
  /** The progress that the file showed. `finished` holds the keys of closed steps that it marked so. */
  'plan-seen': Type.Object({ ticks: Type.Integer(), finished: texts }),
  /** The file showed less than it had before. */
  'plan-loss': Type.Object({ ticks: Type.Integer(), finished: texts }),
  'files-changed': Type.Object({ step: text, paths: texts }),
  'command-failed': Type.Object({
    step: text,
    command: text,
    exit: Type.Integer(),
    error: text,
    /** The same for failures that differ only in numbers, such as times and ports. */
    cause: text,
    /** 0 for what looks like a deliberate red. */
    attempt: Type.Integer(),
    tree: text,
    agent: maybe(text),
    unchanged: maybe(flag),
  }),
  /** A command that had failed has now passed, so its attempts are over. */
  'command-recovered': Type.Object({ command: text }),
};

export const planningSessionRecords = {
  /** A search, page or image, with a digest of findings.md at that time. */
  researched: Type.Object({ findings: text }),
};

declare module '../../core/ledger/schema' {
  interface RunTables {
    taskPlans: typeof planningRecords;
  }
  interface SessionTables {
    taskPlans: typeof planningSessionRecords;
  }
}
