import { stepList } from '../../../core/run/view';
import { oneLine } from '../../../lib/text/excerpt';
import type { Command } from '../../../system/cli/command';
import { stepOutcome } from '../../../system/cli/run-access';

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
  run({ workspace }) {
    const outcome = stepOutcome(workspace);
    const run = workspace.facts().run();
    if (!run) return outcome;
    const steps = stepList(run);
    const current = workspace.facts().position()?.current?.step.id;
    const lines = steps
      .filter(({ id }, n) => !run.steps[n]?.whenChanged || id === current)
      .map(
        ({ id, title, status, reason }) =>
          `${status.padEnd(9)} ${id}: ${title}${reason ? ` (${status === 'waived' || status === 'skipped' ? status : 'a gate was skipped'}: ${oneLine(reason)})` : ''}`,
      );
    const ids = new Map(run.steps.map(({ key, id }) => [key, id]));
    const verdicts = run.verdicts.map(({ step, review, pass, source }) => ({
      step: ids.get(step),
      review,
      pass,
      source,
    }));
    const reported = verdicts.filter(({ source }) => source === 'reported').length;
    const heading = `${run.start.source.name} (run ${run.id})${reported > 0 ? `; verdicts reported, not observed: ${reported}` : ''}`;
    return { json: { ...outcome.json, steps, verdicts }, text: [heading, ...lines, '', outcome.text].join('\n') };
  },
};
