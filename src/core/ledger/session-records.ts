import { Type } from '@sinclair/typebox';
import { flag, mark, maybe, text, texts } from './parts';

export const coreSessionRecords = {
  /** The model's context began anew: a start, a clear or a compaction. */
  opened: Type.Object({ host: text, attended: flag }),
  /** A prompt that a person typed. */
  prompted: Type.Object({ text }),
  'check-began': Type.Object({ command: text, cwd: text, before: maybe(mark) }),
  checked: Type.Object({ root: text, keys: texts, exit: Type.Integer(), mark, wrote: texts }),
  /** A skill, playbook or principle reached the model. */
  read: Type.Object({ name: text }),
  /** What was last said on a topic, so that unchanged state is not injected again. */
  told: Type.Object({ topic: text, digest: text }),
  switched: Type.Object({ off: flag }),
};
