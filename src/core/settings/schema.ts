import { type Static, type TRecord, type TString, Type } from '@sinclair/typebox';
import { reviewSettings } from './review-schema';

const closed = { additionalProperties: false };
const words = (description: string, example = 'sonnet') =>
  Type.Optional(Type.String({ minLength: 1, description, examples: [example] }));
const list = (description: string, example: string[]) =>
  Type.Optional(Type.Array(Type.String({ minLength: 1 }), { description, examples: [example] }));
const flag = (description: string) => Type.Optional(Type.Boolean({ description }));
const number = (description: string, example: number) =>
  Type.Optional(Type.Integer({ minimum: 0, description, examples: [example] }));

const PROGRAMS =
  '`claude`, `codex`, `copilot`, `gemini`, `opencode`, `cursor`, or a command that reads its prompt from standard input';

const tiers = (role: string) =>
  Type.Optional(
    Type.Object(
      Object.fromEntries(
        ['mechanical', 'code', 'judgement', 'hardest'].map((tier) => [
          tier,
          words(`The ${role}'s model in the ${tier} tier, as its program names it.`),
        ]),
      ),
      closed,
    ),
  );

const settings = Type.Object(
  {
    version: Type.Optional(Type.Integer({ minimum: 1, description: 'The format version of this file.' })),
    models: Type.Optional(
      Type.Object(
        {
          mechanical: words('The model for tasks whose code the plan spells out.'),
          code: words('The model for other implementation work.'),
          judgement: words('The model for reviews.'),
          hardest: words("The model for design, late fix rounds and a plan's final review."),
          panel: list("The models of a review panel made of the host's subagents.", ['sonnet', 'opus']),
        },
        closed,
      ),
    ),
    agents: Type.Optional(
      Type.Object(
        {
          implementer: words(
            `What writes the code for \`pawl drive\`: ${PROGRAMS}. The editor in use by default. User settings only.`,
            'codex',
          ),
          reviewer: words('What reviews it, named in the same way. User settings only.', 'claude'),
          implementerModels: tiers('implementer'),
          reviewerModels: tiers('reviewer'),
          minutes: Type.Optional(
            Type.Number({
              exclusiveMinimum: 0,
              description: 'How long one agent call may take. 45 by default.',
              examples: [45],
            }),
          ),
        },
        closed,
      ),
    ),
    autonomy: flag('Never block on the human: a design approval becomes a logged ruling.'),
    testCommand: words("The project's whole test command. Read from its manifest when unset.", 'npm test'),
    checks: Type.Optional(
      Type.Object(
        {},
        {
          additionalProperties: Type.String({ minLength: 1 }),
          description:
            "The project's checks, each a name and its command. One that names a test check is the whole list, and `off` drops a check.",
          examples: [{ test: 'npm test', lint: 'npm run lint' }],
        },
      ) as unknown as TRecord<TString, TString>,
    ),
    checkMinutes: number('How long one check may run.', 30),
    sensitivePaths: list('Globs whose every change needs a review. A list replaces the default.', [
      'src/auth',
      '**/*.sql',
    ]),
    planFolders: list('Globs of the folders whose Markdown files are plans or specs, linted when saved.', [
      'docs/plans',
    ]),
    planningFolder: words('The folder that holds one set of planning files per job.', '.planning'),
    requireCode: flag('Demand code in every code step of a plan, even beside exact interfaces and tests.'),
    smallChange: Type.Optional(
      Type.Object(
        {
          files: number('The most files in a small change.', 2),
          lines: number('The most lines in a small change.', 30),
        },
        closed,
      ),
    ),
    worktreeFolder: words('Where `pawl worktree` creates worktrees.', '.worktrees'),
    guard: flag('Ask before commands that cannot be undone. User settings only.'),
    review: Type.Optional(reviewSettings),
  },
  { ...closed, title: 'Pawl settings' },
);

export const settingsSchemas = { settings };

/** One settings file, as written. */
export type SettingsFile = Static<typeof settings>;
