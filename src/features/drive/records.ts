import { Type } from '@sinclair/typebox';
import { mark, maybe, text } from '../../core/ledger/schema';

export const driveRecords = {
  /** The program behind one of the run's agent calls, and the session in which it can be continued. */
  called: Type.Object({ call: text, program: text, session: maybe(text) }),
  /** The code as a driver left it. What differs when the next one starts is not its agents' work. */
  'driver-stopped': Type.Object({ mark }),
  /** One goal of an open order, with its own run. A `round` closes it. */
  goal: Type.Object({ goal: text, until: text, branch: text, run: text }),
  /** The agent saw no further goal that is worth doing. */
  'goals-ended': Type.Object({ why: text }),
};

declare module '../../core/ledger/schema' {
  interface RunTables {
    drive: typeof driveRecords;
  }
}
