import { Type } from '@sinclair/typebox';
import { flag, maybe, text } from './schema';

export const coreSessionRecords = {
  /** The model's context began anew: a start, a clear or a compaction. */
  opened: Type.Object({ host: text, attended: flag }),
  /** A prompt that a person typed. */
  prompted: Type.Object({ text }),
  /** A file that a tool or a command was about to write. `lines` fingerprints it, while the edit hold is watching. */
  edited: Type.Object({ root: text, path: text, lines: maybe(Type.Array(Type.Integer())) }),
  /** A skill, playbook or principle reached the model. */
  read: Type.Object({ name: text }),
  /** What was last said on a topic, so that unchanged state is not injected again. */
  told: Type.Object({ topic: text, digest: text }),
  switched: Type.Object({ off: flag }),
};
