import { type Static, Type } from '@sinclair/typebox';
import { oneOf } from '../ledger/schema';

const closed = { additionalProperties: false };
const name = Type.String({ pattern: '^[a-z0-9]+(-[a-z0-9]+)*$' });
const names = Type.Optional(Type.Array(name));
const text = Type.Optional(Type.String());
const flag = Type.Optional(Type.Boolean());

const shared = {
  name,
  description: Type.String({ minLength: 1 }),
  /** Other names that `pawl show` and `pawl start` accept. */
  aliases: names,
  /** Printed with it by `pawl show`, so that shared advice is written once. */
  includes: names,
  /** Phrases in a prompt that call for it. */
  triggers: Type.Optional(Type.Array(Type.String({ minLength: 1 }))),
  /** The Agent Skills format keeps a tool's own keys here, as strings: the three above may be given so, one item a line. */
  metadata: Type.Optional(Type.Record(Type.String(), Type.Unknown())),
};

const skill = Type.Object(
  { ...shared, 'disable-model-invocation': flag, 'user-invocable': flag, 'argument-hint': text, 'allowed-tools': text },
  closed,
);
const playbook = Type.Object({ ...shared, nests: flag, interrupts: flag }, closed);
const principle = Type.Object(
  { ...shared, group: oneOf('core', 'architecture', 'verification', 'delegation', 'meta') },
  closed,
);
const agent = Type.Object(
  {
    name,
    description: shared.description,
    model: oneOf('haiku', 'sonnet', 'opus'),
    tools: text,
    disallowedTools: text,
    readonly: flag,
  },
  closed,
);

export const frontMatters = { skill, playbook, principle, agent };

export type FrontMatter = Partial<
  Static<typeof skill> & Static<typeof playbook> & Static<typeof principle> & Static<typeof agent>
>;
