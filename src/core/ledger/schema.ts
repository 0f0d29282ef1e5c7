import { type Static, type TSchema, Type } from '@sinclair/typebox';
import type { coreRecords } from './run-records';
import type { coreSessionRecords } from './session-records';

export const text = Type.String();
export const texts = Type.Array(text);
export const flag = Type.Boolean();
export const number = Type.Number();
export const whole = Type.Integer();
export const maybe = Type.Optional;

export const oneOf = <const Values extends readonly string[]>(...values: Values) =>
  Type.Unsafe<Values[number]>(
    Type.Union(
      values.map((value) => Type.Literal(value)),
      { enum: values },
    ),
  );

export const mark = Type.Object({ head: text, tree: text, dirty: Type.Record(text, text) });

const check = Type.Object({
  command: text,
  /** The command in the spelling that recorded checks use. */
  key: text,
  expect: oneOf('pass', 'fail', 'nothing'),
  /** Whether the host's own event can judge it; any other goes through `pawl verify`. */
  plain: flag,
});
export type Check = Static<typeof check>;

/** The names that the core itself uses. A feature gives each its rule, and adds its own by declaration merging. @public */
export interface Gates {
  red: true;
  green: true;
  repair: true;
  review: true;
  artifact: true;
  lane: true;
  note: true;
  phase: true;
}
export type GateName = keyof Gates;

/** A ledger from another version may name a gate that this one lacks, so any text is read. */
const gate = Type.Object({ name: Type.Unsafe<GateName>(text), args: texts });
export type Gate = Static<typeof gate>;

export type StepKind = 'step' | 'implement' | 'check' | 'approval';

export const step = Type.Object({
  /** What records refer to. A plan task's key changes with its text. */
  key: text,
  id: text,
  kind: Type.Unsafe<StepKind>(text),
  title: text,
  text,
  gates: Type.Array(gate),
  checks: maybe(Type.Array(check)),
  /** The keys of other commands that the task says will fail first. */
  reds: maybe(texts),
  /** A finished task whose text was edited: the code may satisfy it already. */
  revised: maybe(flag),
  /** The model role of the implementer; absent where the controller does the work. */
  implementer: maybe(oneOf('mechanical', 'code', 'hardest')),
  /** The step applies only to a run that changed code. */
  whenChanged: maybe(flag),
  /** The task only verifies, so it need not change anything. */
  checksOnly: maybe(flag),
  /** The ids of the plan tasks that it covers. */
  tasks: maybe(texts),
  files: maybe(texts),
  warnings: maybe(texts),
});
export type Step = Static<typeof step>;

/** A document as the user approved it. `lines` fingerprints it, so that they can be shown what changed since. */
export const approvedDocument = Type.Object({ path: text, digest: text, lines: maybe(texts) });
export type Approved = Static<typeof approvedDocument>;

export const reviewFinding = Type.Object({ severity: oneOf('critical', 'important', 'minor'), text });
export type ReviewFinding = Static<typeof reviewFinding>;

export const review = oneOf('spec', 'quality', 'final');
export type Review = Static<typeof review>;

export const caveat = Type.Object({
  code: oneOf(
    'old-failures',
    'flaky',
    'exit-code-only',
    'not-proven',
    'tests-changed',
    'check-changed',
    'review-overruled',
    'reported-verdict',
    'unreviewed-files',
  ),
  text,
});
/** It blocks nothing, and is shown wherever the run's state is. */
export type Caveat = Static<typeof caveat>;

/** The tables of a run's records. A feature adds its own by declaration merging, beside the table itself. */
export interface RunTables {
  core: typeof coreRecords;
}

/** The same for an editor session's records. */
export interface SessionTables {
  core: typeof coreSessionRecords;
}

type Tagged<Table> = {
  [Type in keyof Table]: Table[Type] extends TSchema ? { readonly type: Type } & Static<Table[Type]> : never;
}[keyof Table];

type InTables<Tables> = { [Name in keyof Tables]: Tagged<Tables[Name]> }[keyof Tables];

/** An optional field may be written as `undefined`, which JSON leaves out. */
type Written<Record> = { [Key in keyof Record]: Record[Key] | (undefined extends Record[Key] ? undefined : never) };

export type RunRecord = Written<InTables<RunTables>>;
export type SessionRecord = Written<InTables<SessionTables>>;

/** A record as read back: `seq` is its place in the ledger, `at` the time it was written. */
export type Stored<Record> = { [Key in keyof Record]: Exclude<Record[Key], undefined> } & {
  readonly seq: number;
  readonly at: string;
};

export type RunEntry<Type = RunRecord['type']> = Stored<Extract<RunRecord, { type: Type }>>;
export type SessionEntry<Type = SessionRecord['type']> = Stored<Extract<SessionRecord, { type: Type }>>;

export interface Ledger<Record> {
  readonly entries: readonly Stored<Record>[];
  /** The line numbers that could not be read. */
  readonly damaged: readonly number[];
}
