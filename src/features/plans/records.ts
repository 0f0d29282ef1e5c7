import { Type } from '@sinclair/typebox';
import { text } from '../../core/ledger/schema';

export const planRecords = {
  /** An edit to the plan took this check from a task, and gave it no wider one. */
  'check-dropped': Type.Object({ task: text, command: text, key: text }),
};

declare module '../../core/ledger/schema' {
  interface RunTables {
    plans: typeof planRecords;
  }
}
