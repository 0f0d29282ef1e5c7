import { Type } from '@sinclair/typebox';

const closed = { additionalProperties: false };
const words = (description: string) => Type.Optional(Type.String({ minLength: 1, description }));
const whole = (minimum: number, maximum: number, description: string) =>
  Type.Optional(Type.Integer({ minimum, maximum, description }));

const commandMember = Type.Object(
  {
    command: Type.String({ minLength: 1, description: 'A shell line that reads the brief and prints a verdict.' }),
    name: words('What results call it. The default is its program.'),
    family: words('The family of the model behind it, such as gpt. The default is its program.'),
  },
  closed,
);

export const reviewSettings = Type.Object(
  {
    panel: Type.Optional(
      Type.Array(Type.Union([Type.String({ minLength: 1 }), commandMember]), {
        minItems: 1,
        description: 'Who `pawl review` asks: each is a model id, or a `command`.',
      }),
    ),
    evalModel: words('The model that `pawl eval` tries a skill on.'),
    judgeModel: words('The model that grades what code cannot, in `pawl eval`.'),
    concurrency: whole(1, 32, 'The most calls in flight at once.'),
    waitSeconds: whole(1, 3600, 'How long the API may take to begin an answer, retries included.'),
    timeoutSeconds: whole(1, 7200, 'How long a model or a command may take over one answer.'),
    maxRequestBytes: whole(20_000, 4_000_000, 'The largest brief in one request. A larger diff is split by file.'),
  },
  { ...closed, description: '`pawl review` and `pawl eval`. User settings only.' },
);
