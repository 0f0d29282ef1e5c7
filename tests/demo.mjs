// `npm run demo`: the main job in the real Claude Code, against a scripted model.
import { bash, newText } from './support/drive.mjs';
import { driveHost, notices, obedient, write } from './support/host.mjs';
import { honestAgents, oneFailedReview } from './support/journeys.mjs';
import { PLAN_PATH, planText, sourceCode } from './support/plans.mjs';
import { makeProject, removeScratch } from './support/project.mjs';

const project = makeProject();
const say = (who, text) => {
  const lines = text.replaceAll(`${project.root}/`, '').trim().split('\n');
  console.log(`${who.padEnd(7)}${lines.join(`\n${' '.repeat(7)}`)}`);
};

const PAWL_LINE = /^(\S+\.md:\d+|No run was|\d+ tasks|Pawl(?! lint)[ :]|The \w+ review failed|No passing check)/;
const pawlSaid = (request) =>
  newText(request)
    .split('\n')
    .map((line) => line.replace(/^.*hook additional context: /, ''))
    .filter((line) => PAWL_LINE.test(line))
    .join('\n');

function describe(turn) {
  if (typeof turn === 'string') return turn;
  const { command, file_path, description, model } = turn.input;
  return { Bash: `$ ${command}`, Write: `saves ${file_path}`, Agent: `dispatches ${description} (${model})` }[
    turn.name
  ];
}

const narrated = (turn) => (request) => {
  if (pawlSaid(request)) say('pawl', pawlSaid(request));
  const chosen = typeof turn === 'function' ? turn(request) : turn;
  say('model', describe(chosen));
  return chosen;
};

const reporting = (turns) => [
  ...turns.slice(0, -1),
  (request) => {
    const last = turns.at(-1);
    const report = typeof last === 'function' ? last(request) : last;
    say('agent', report);
    return report;
  },
];

console.log('This is the real Claude Code with Pawl loaded. The model is a script, so no key is needed.\n');
const prompt = 'Add the two multipliers.';
say('user', prompt);
const agents = honestAgents(project.root, 2, oneFailedReview(project.root, 1));
const result = await driveHost(project, {
  prompt,
  script: [
    write(project.root, PLAN_PATH, planText(2).replace(`\`\`\`js\n${sourceCode(2)}\`\`\``, 'TBD')),
    bash(`pawl start ${PLAN_PATH}`),
    write(project.root, PLAN_PATH, planText(2)),
    bash(`pawl start ${PLAN_PATH}`),
    ...obedient({ otherwise: (text) => text.includes('Pawl: complete') && 'Both are built, checked and reviewed.' }),
  ].map(narrated),
  agents: Object.fromEntries(Object.entries(agents).map(([key, turns]) => [key, reporting(turns)])),
});
say(
  'status',
  notices(result)
    .at(-1)
    ?.replace(/^Stop says: /, '') ?? result.stderr,
);
process.exitCode = project.json('status').state === 'complete' ? 0 : 1;
removeScratch();
