import { type Static, Type } from '@sinclair/typebox';
import { maybe, oneOf, text, texts } from '../../core/ledger/schema';

// The format is that of Claude Code's `plugin eval`. Keys that only the host reads are let through.

const count = (minimum: number, maximum: number) => maybe(Type.Integer({ minimum, maximum }));

const target = Type.Union([
  oneOf('last_message', 'trace', 'files', 'mock_calls'),
  Type.Object({ source: oneOf('file'), path: text }),
]);
const toolCall = Type.Union([text, Type.Object({ tool: text, input_match: maybe(text) })]);

/** Closed, since a misspelt key would quietly turn a check into another. */
const grader = Type.Object(
  {
    type: oneOf('regex', 'tool_used', 'tool_order', 'file_exists', 'llm', 'baseline'),
    name: maybe(text),
    description: maybe(text),
    weight: maybe(Type.Number({ exclusiveMinimum: 0 })),
    arm: maybe(oneOf('with-only', 'both')),
    pattern: maybe(text),
    flags: maybe(text),
    match: maybe(Type.String({ pattern: '^(contains|not_contains|count:\\d+)$' })),
    target: maybe(target),
    tool: maybe(text),
    input_match: maybe(text),
    min: count(0, 10_000),
    max: count(0, 10_000),
    before: maybe(toolCall),
    after: maybe(toolCall),
    path: maybe(text),
    exists: maybe(Type.Boolean()),
    criteria: maybe(text),
    focus: maybe(target),
    baseline_file: maybe(text),
  },
  { additionalProperties: false },
);

const about = { name: maybe(text), tags: maybe(texts), runs: count(1, 50) };
const execution = {
  model: maybe(text),
  max_turns: count(1, 200),
  allowed_tools: maybe(texts),
  append_system_prompt: maybe(text),
};

const prompt = Type.Object({ ...about, ...execution });

const caseFile = Type.Object({
  ...about,
  execution: maybe(Type.Object({ ...execution, prompt: maybe(text) })),
  context: maybe(Type.Object({ add_dirs: maybe(texts), scaffold_script: maybe(text), history_file: maybe(text) })),
  graders: maybe(Type.Array(grader)),
});

const skill = Type.Object({
  name: maybe(text),
  description: maybe(text),
  'disable-model-invocation': maybe(Type.Boolean()),
});

const judged = { reason: text, pass: Type.Boolean() };
const grade = Type.Object(judged, { additionalProperties: false });

export const evalSchemas = { grader, prompt, caseFile, skill, grade, grades: Type.Record(text, Type.Object(judged)) };

export type SchemaName = keyof typeof evalSchemas;
export type Shaped<Name extends SchemaName> = Static<(typeof evalSchemas)[Name]>;
export type Target = Static<typeof target>;
export type CallPattern = Static<typeof toolCall>;
