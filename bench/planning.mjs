import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { bash, newText, textOf, tool } from '../tests/support/drive.mjs';
import { driveHost, write } from '../tests/support/host.mjs';
import { makeProject, NODE_PROJECT, PLUGIN } from '../tests/support/project.mjs';
import { emptyStartMs, median, round, tokens } from './timing.mjs';

const PROMPTS = 10;
const ROUNDS = 11;
const PHASES = [
  'Study the gateway',
  'Design the retry',
  'Build the retry',
  'Test the failure paths',
  'Write the notes',
];

const PLAN = [
  '# Task Plan\n\n## Goal\nRetry failed payments without charging a customer twice.\n\n## Phases\n',
  ...PHASES.map((name, n) => {
    const boxes = ['List what it needs', 'Do the work', 'Write down the result'].map((item) => `- [ ] ${item}\n`);
    return `### Phase ${n + 1}: ${name}\n${boxes.join('')}- **Status:** ${n === 0 ? 'in_progress' : 'pending'}\n`;
  }),
].join('\n');

const times = (length, make) => Array.from({ length }, (_, n) => make(n));

/** One prompt's ten calls: five reads, three writes of new code, and two shell commands, the last of them the tests. */
const turns = (root, prompt) => [
  ...times(5, (n) => tool('Read', { file_path: join(root, `lib/old-${prompt}-${n}.js`) })),
  ...times(3, (n) => write(root, `src/new-${prompt}-${n}.js`, `exports.value = ${n};\n`)),
  bash('git status --short'),
  bash('npm test'),
  'Done.',
];

/** Ten prompts and 100 tool calls on the real host, after the calls that load the plugin's skill and start its plan. */
async function journey(plugin) {
  const old = times(PROMPTS, (prompt) => times(5, (n) => [`lib/old-${prompt}-${n}.js`, `exports.value = ${n};\n`]));
  const project = makeProject({
    ...NODE_PROJECT,
    ...Object.fromEntries(old.flat()),
    'task_plan.md': PLAN,
    'findings.md': '# Findings\n- The gateway allows three retries (its manual).\n',
    'progress.md': '# Progress\n',
  });
  if (plugin && plugin !== PLUGIN) {
    // Planning With Files' hooks look for their scripts here.
    mkdirSync(join(project.home, '.claude/plugins/marketplaces'), { recursive: true });
    symlinkSync(plugin, join(project.home, '.claude/plugins/marketplaces/planning-with-files'));
  }
  const opening = [
    ...(plugin ? [tool('Skill', { skill: 'planning-with-files' })] : []),
    ...(plugin === PLUGIN ? [bash('pawl start task_plan.md')] : []),
  ];
  const result = await driveHost(project, {
    pluginDirs: plugin ? [plugin] : [],
    prompt: times(PROMPTS, (n) => `Go on with part ${n + 1}.`),
    script: [...opening, ...times(PROMPTS, (prompt) => turns(project.root, prompt)).flat()],
  });
  if (plugin === PLUGIN && project.json('status').state !== 'active') throw new Error('The plan did not stay active.');
  const requests = result.requests.filter(({ kind }) => kind === 'main');
  const { system, tools } = requests[0].body;
  // The projects' folders have different random names.
  const text = [textOf(system), JSON.stringify(tools), ...requests.map(newText)]
    .join('\n')
    .replace(/pawl-test-\w{6}/g, 'pawl-test');
  return {
    tokens: tokens(text),
    turns: requests.length - opening.length,
    callsMs: requests.at(-1).at - requests[opening.length].at,
    sessionMs: result.ms,
  };
}

export async function measure({ peers = [] } = {}) {
  const plugins = [undefined, PLUGIN, ...peers.filter((peer) => existsSync(join(peer, 'skills/planning-with-files')))];
  const rounds = [];
  for (let n = 0; n < ROUNDS; n++) {
    const results = [];
    for (const plugin of plugins) results.push(await journey(plugin));
    rounds.push({ results, start: emptyStartMs() });
  }
  return plugins.slice(1).flatMap((plugin, n) => {
    const added = (key, inStarts) =>
      round(
        median(rounds.map(({ results, start }) => (results[n + 1][key] - results[0][key]) / (inStarts ? start : 1))),
        0,
      );
    const row = (what, value, unit, limit) =>
      plugin === PLUGIN
        ? { measure: what, value, unit, limit }
        : { measure: `${basename(plugin)}: ${what}`, value, unit };
    return [
      row('Context added in 10 prompts and 100 calls', added('tokens'), 'tokens', 3100),
      row('Model turns added', added('turns'), 'turns', 0),
      row('Time added to those calls', added('callsMs', true), 'Node starts', 25),
      row('Time added, with start-up and opening', added('sessionMs', true), 'Node starts'),
    ];
  });
}
