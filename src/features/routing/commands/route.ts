import { findingLine, UsageError } from '../../../lib/problem';
import type { Command } from '../../../system/cli/command';
import { readStdin } from '../../../system/stdio';
import { loadCommand, route as routeOf } from '../router';

const MAX_PROMPT_MEGABYTES = 32;

export const route: Command = {
  name: 'route',
  effect: 'reads',
  usage: 'TEXT',
  summary:
    'Print the hint that a prompt gets, or none if the choice is left to the model. With - the prompt is standard input.',
  options: { scores: 'Also list every name whose triggers matched. Each scores 1.' },
  run({ args, flag, runtime, workspace }) {
    if (args.length === 0) throw new UsageError('Give the prompt: `pawl route "run docs/plans/coupons.md"`.');
    const prompt = args.join(' ') === '-' ? new TextDecoder().decode(readStdin(MAX_PROMPT_MEGABYTES)) : args.join(' ');
    const catalog = workspace.facts().probe.catalog();
    for (const fault of catalog.faults) runtime.err(`${findingLine(fault.path, fault)}\n`);
    const { entry, triggered } = routeOf(prompt, catalog);
    const scores = triggered.map(({ name }) => ({ name, score: 1 }));
    const lines = flag('scores') ? scores.map(({ name, score }) => `${score.toFixed(1).padStart(5)} ${name}`) : [];
    return {
      json: { route: entry?.name ?? null, kind: entry?.kind ?? null, scores },
      text: [entry ? `${entry.name}: ${loadCommand(entry)}` : 'none', ...lines].join('\n'),
    };
  },
};
