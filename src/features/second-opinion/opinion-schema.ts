import { type Static, Type } from '@sinclair/typebox';
import { oneOf } from '../../core/ledger/schema';

const closed = { additionalProperties: false };

const remark = Type.Object(
  {
    severity: oneOf('critical', 'important', 'minor'),
    path: Type.String({ description: 'From the top of the checkout. Empty if it is about no one file.' }),
    line: Type.Integer({ description: 'In the new version of the file. 0 if it is about no one line.' }),
    text: Type.String({ description: 'What is wrong, and why it matters.' }),
  },
  closed,
);
const summary = Type.String({ description: 'Your conclusion, in a few sentences at most.' });

/** The verdict comes last, so that a model gives it after its reasons. */
const opinion = Type.Object({ findings: Type.Array(remark), summary, verdict: oneOf('pass', 'fail') }, closed);

export const opinionSchemas = { opinion };

export type Opinion = Static<typeof opinion>;
export type Remark = Static<typeof remark>;
