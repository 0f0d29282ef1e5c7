import { caveatLine, caveatsOf } from '../../core/run/caveats';
import type { Facts } from '../../core/run/facts';
import { isLive } from '../../core/run/fold';
import { firstOpenStep } from '../../core/run/steps';
import { endedView, statusLine, stepList, viewOf, viewText } from '../../core/run/view';
import { oneLine } from '../../lib/text/excerpt';

/** The run's name, each step, its caveats and what the current step needs. */
export function statusText(facts: Facts): string {
  const position = facts.position();
  const view = viewOf(position, facts);
  if (!position) return viewText(view, facts);
  const { run, current } = position;
  const steps = stepList(run)
    .filter(({ id }, n) => !run.steps[n]?.whenChanged || id === current?.step.id)
    .map(({ id, title, status, reason }) => {
      const lifted = status === 'waived' || status === 'skipped' ? status : 'a gate was skipped';
      return `${status.padEnd(9)} ${id}: ${title}${reason ? ` (${lifted}: ${oneLine(reason)})` : ''}`;
    });
  const caveats = current ? view.caveats.map((caveat) => `Caveat ${caveatLine(caveat)}`) : [];
  return [`${run.start.source.name} (run ${run.id})`, ...steps, ...caveats, '', viewText(view, facts)].join('\n');
}

/** For a status bar, which asks often. It judges no gate, and asks git only whether `complete` is still true. */
export function statusBarLine(facts: Facts): string {
  const run = facts.run();
  if (!run || run.phase === 'abandoned') return '';
  const step = firstOpenStep(run) ?? null;
  const where = isLive(run)
    ? ({
        state: run.phase === 'paused' ? 'paused' : 'active',
        missing: [],
        step: step && { ...step, kind: 'step' },
      } as const)
    : { ...endedView(run, facts), step: null };
  // A caveat that takes a look at the files waits for the line at the next stop.
  const caveats = caveatsOf(run, { ...facts, workRepo: () => undefined });
  return oneLine(statusLine({ ...where, caveats }, run), 300);
}
