import { stepList } from '../../../core/run/view';
import type { Command } from '../../../system/cli/command';
import { stepOutcome } from '../../../system/cli/run-access';
import { statusBarLine, statusText } from '../status';

export const next: Command = {
  name: 'next',
  effect: 'reads',
  printsStep: true,
  usage: '',
  summary: 'Print the current step and what it still needs.',
  run: ({ workspace }) => stepOutcome(workspace),
};

export const status: Command = {
  name: 'status',
  effect: 'reads',
  printsStep: true,
  usage: '',
  summary: "Print the run's state, every step, and what the current one needs.",
  options: { line: "Print one line for the editor's status bar, or nothing where there is no run." },
  run({ workspace, flag }) {
    if (flag('line')) {
      const line = statusBarLine(workspace.facts());
      return { json: { line }, text: line };
    }
    const outcome = stepOutcome(workspace);
    const run = workspace.facts().run();
    if (!run) return outcome;
    const ids = new Map(run.steps.map(({ key, id }) => [key, id]));
    const verdicts = run.verdicts.map(({ step, review, pass, source }) => ({
      step: ids.get(step),
      review,
      pass,
      source,
    }));
    return { json: { ...outcome.json, steps: stepList(run), verdicts }, text: statusText(workspace.facts()) };
  },
};
