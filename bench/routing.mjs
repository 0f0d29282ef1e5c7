import { join } from 'node:path';
import { numbered, prompted } from '../tests/process/session.mjs';
import { figures, readPrompts } from '../tests/route/figures.mjs';
import { PAWL, PLUGIN } from '../tests/support/project.mjs';
import { nodeStarts, round } from './timing.mjs';

const MEASURES = {
  routed: 'prompts that need a workflow and get a hint to it',
  right: 'hints that are right',
  quiet: 'trivial prompts left alone',
};

/** Every prompt goes through the built hook, as it would in an editor. */
async function accuracy(editor, name, file) {
  const prompts = readPrompts(file);
  const routes = new Map();
  for (const { prompt } of prompts)
    routes.set(prompt, (await editor.prompt(prompt)).context.match(/^Pawl: the (\S+) \w+ fits/m)?.[1]);
  return Object.entries(figures(prompts, (prompt) => routes.get(prompt))).map(([key, [right, of]]) => ({
    measure: `${name}: ${MEASURES[key]}`,
    value: round((100 * right) / of, 1),
    unit: `% (${right} of ${of})`,
  }));
}

/** `PAWL_PROMPTS` may name a further file of labelled prompts. */
export async function measure() {
  const { project, editor } = await prompted('hello');
  const sets = {
    'held out': join(PLUGIN, 'tests/route/held-out.jsonl'),
    fresh: join(PLUGIN, 'tests/route/fresh.jsonl'),
    given: process.env.PAWL_PROMPTS,
  };
  const rows = [];
  for (const [name, file] of Object.entries(sets)) if (file) rows.push(...(await accuracy(editor, name, file)));
  const cost = (input) => nodeStarts([PAWL, 'route', '-'], { input, cwd: project.root, env: project.env }).starts;
  const prompt = 'the cart total is wrong\n';
  return [
    ...rows,
    { measure: '`pawl route`, one line', value: cost(prompt), unit: 'Node starts' },
    { measure: '`pawl route`, with a megabyte pasted', value: cost(prompt + numbered(44_000)), unit: 'Node starts' },
  ];
}
