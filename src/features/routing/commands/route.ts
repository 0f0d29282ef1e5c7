import { UsageError } from '../../../lib/problem/errors';
import { findingLine } from '../../../lib/problem/finding';
import type { Command } from '../../../system/cli/command';
import { readStdin } from '../../../system/stdin';
import { loadCommand } from '../hint';
import { route as routeOf } from '../router';

const MAX_PROMPT_MEGABYTES = 32;

export const route: Command = {
  name: 'route',
  effect: 'reads',
  usage: 'TEXT',
  summary: 'Name the playbook or skill that fits a prompt, or none. With - the prompt is standard input.',
  options: { scores: 'Also list the score of every name whose triggers matched.' },
  run({ args, flag, runtime, workspace }) {
    if (args.length === 0) throw new UsageError('Give the prompt: `pawl route "the cart total is wrong"`.');
    const prompt = args.join(' ') === '-' ? new TextDecoder().decode(readStdin(MAX_PROMPT_MEGABYTES)) : args.join(' ');
    const catalog = workspace.facts().probe.catalog();
    for (const fault of catalog.faults) runtime.err(`${findingLine(fault.path, fault)}\n`);
    const { entry, scores } = routeOf(prompt, catalog);
    const lines = flag('scores') ? scores.map(({ name, score }) => `${score.toFixed(1).padStart(5)} ${name}`) : [];
    return {
      json: { route: entry?.name ?? null, kind: entry?.kind ?? null, scores },
      text: [entry ? `${entry.name}: ${loadCommand(entry)}` : 'none', ...lines].join('\n'),
    };
  },
};
