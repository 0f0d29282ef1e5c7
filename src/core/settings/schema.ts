import { type Static, type TProperties, type TRecord, type TString, Type } from '@sinclair/typebox';

const closed = { additionalProperties: false };
const text = (more?: object) => Type.String({ minLength: 1, ...more });
const about = (description: string, example?: unknown) => ({
  description,
  ...(example !== undefined && { examples: [example] }),
});

const group = <Keys extends TProperties>(keys: Keys, more?: object) =>
  Type.Optional(Type.Object(keys, { ...closed, ...more }));
const words = (description: string, example?: string) => Type.Optional(text(about(description, example)));
const model = (description: string) => words(description, 'sonnet');
const list = (description: string, example: string[]) => Type.Optional(Type.Array(text(), about(description, example)));
const flag = (description: string) => Type.Optional(Type.Boolean({ description }));
const number = (description: string, example: number) =>
  Type.Optional(Type.Integer({ minimum: 0, ...about(description, example) }));
const between = (minimum: number, maximum: number, description: string) =>
  Type.Optional(Type.Integer({ minimum, maximum, description }));

const models = group({
  mechanical: model('The model for tasks whose code the plan spells out.'),
  code: model('The model for other implementation work.'),
  judgement: model('The model for reviews.'),
  hardest: model("The model for design, late fix rounds and a plan's final review."),
  panel: list("The models of a review panel made of the host's subagents.", ['sonnet', 'opus']),
});

const PROGRAMS =
  '`claude`, `codex`, `copilot`, `gemini`, `opencode`, `cursor`, or a command that reads its prompt from standard input';

function tiers(role: string) {
  const own = (tier: string) =>
    [tier, model(`The ${role}'s model in the ${tier} tier, as its program names it.`)] as const;
  return group(Object.fromEntries(['mechanical', 'code', 'judgement', 'hardest'].map(own)));
}

const agents = group({
  implementer: words(
    `What writes the code for \`pawl drive\`: ${PROGRAMS}. The editor in use by default. User settings only.`,
    'codex',
  ),
  reviewer: words('What reviews it, named in the same way. User settings only.', 'claude'),
  implementerModels: tiers('implementer'),
  reviewerModels: tiers('reviewer'),
  minutes: Type.Optional(
    Type.Number({ exclusiveMinimum: 0, ...about('How long one agent call may take. 45 by default.', 45) }),
  ),
});

const namedCommands = {
  additionalProperties: text({ examples: ['npm test'] }),
  description:
    "The project's checks, each a name and its command. One that names a test check is the whole list, and `off` drops a check.",
  examples: [{ test: 'npm test', lint: 'npm run lint' }],
};

const commandMember = {
  command: text(about('A shell line that reads the brief and prints a verdict.')),
  name: words('What results call it. The default is its program.'),
  family: words('The family of the model behind it, such as gpt. The default is its program.'),
};
const member = Type.Union([text(), Type.Object(commandMember, closed)]);

const review = {
  panel: Type.Optional(
    Type.Array(member, { minItems: 1, description: 'Who `pawl review` asks: each is a model id, or a `command`.' }),
  ),
  evalModel: words('The model that `pawl eval` tries a skill on.'),
  judgeModel: words('The model that grades what code cannot, in `pawl eval`.'),
  concurrency: between(1, 32, 'The most calls in flight at once.'),
  waitSeconds: between(1, 3600, 'How long the API may take to begin an answer, retries included.'),
  timeoutSeconds: between(1, 7200, 'How long a model or a command may take over one answer.'),
  maxRequestBytes: between(20_000, 4_000_000, 'The largest brief in one request. A larger diff is split by file.'),
};

const keys = {
  version: Type.Optional(Type.Integer({ minimum: 1, description: 'The format version of this file.' })),
  models,
  agents,
  autonomy: flag('Never block on the human: a design approval becomes a logged ruling.'),
  testCommand: words("The project's whole test command. Read from its manifest when unset.", 'npm test'),
  checks: Type.Optional(Type.Object({}, namedCommands) as unknown as TRecord<TString, TString>),
  checkMinutes: number('How long one check may run.', 30),
  sensitivePaths: list('Globs whose every change needs a review. A list replaces the default.', [
    'src/auth',
    '**/*.sql',
  ]),
  planFolders: list('Globs of the folders whose Markdown files are plans or specs, linted when saved.', ['docs/plans']),
  planningFolder: words('The folder that holds one set of planning files per job.', '.planning'),
  requireCode: flag('Demand code in every code step of a plan, even beside exact interfaces and tests.'),
  smallChange: group({
    files: number('The most files in a small change.', 2),
    lines: number('The most lines in a small change.', 30),
  }),
  worktreeFolder: words('Where `pawl worktree` creates worktrees.', '.worktrees'),
  guard: flag('Ask before commands that cannot be undone. User settings only.'),
  review: group(review, about('`pawl review` and `pawl eval`. User settings only.')),
};

const settings = Type.Object(keys, { ...closed, title: 'Pawl settings' });

export const settingsSchemas = { settings };

/** One settings file, as written. */
export type SettingsFile = Static<typeof settings>;
