import { type Static, Type } from '@sinclair/typebox';
import { oneOf, text, texts } from '../../core/ledger/schema';

const verdict = {
  /**
   * `unguarded`: no test fails without the change. `unknown`: Pawl could not find out.
   * `not-held`: the tests pass only with files that git does not hold.
   */
  outcome: oneOf('proven', 'unneeded', 'unguarded', 'unknown', 'not-held'),
  why: text,
  /** Tests that fail without the change and pass with it, each with its failure. */
  guards: Type.Array(Type.Object({ test: text, output: text })),
  /** Each test, snapshot or runner setting that was bent, and how. */
  bent: texts,
};
const verdictShape = Type.Object(verdict);
export type Verdict = Static<typeof verdictShape>;

export const proofRecords = {
  /** What Pawl found out about the change from the tree `base` to `tree`. */
  proof: Type.Object({ step: text, base: text, head: text, tree: text, ...verdict }),
};

declare module '../../core/ledger/schema' {
  interface RunTables {
    proof: typeof proofRecords;
  }
}
