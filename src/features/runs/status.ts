import { ifNew, reaction } from '../../core/events/reaction';
import { typedCommand } from '../../core/events/typed-command';
import { caveatLine, caveatsOf } from '../../core/run/caveats';
import type { Facts } from '../../core/run/facts';
import { isLive } from '../../core/run/fold';
import { firstOpenStep } from '../../core/run/steps';
import { endedView, endSummary, statusLine, stepList, viewOf, viewText } from '../../core/run/view';
import { compact } from '../../lib/list';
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
  const open = isLive(run) && firstOpenStep(run);
  const state = run.phase === 'paused' ? 'paused' : 'active';
  const where = isLive(run) ? ({ state, missing: [] } as const) : endedView(run, facts);
  const step = open ? { ...open, kind: 'step' } : null;
  return oneLine(statusLine({ ...where, step, caveats: caveatsOf(run, facts, false) }, run), 300);
}

/** The user sees where an open run stands at each stop, its end once, and any later edit that makes that end untrue. */
export const statusAtStop = reaction('tell', ['stop'], (_, facts) => {
  const run = facts.run();
  const news = (state: string) => ifNew(facts, 'stop', `${run?.id} ${state}`);
  const settled = run && run.phase !== 'open' && !news(run.phase === 'complete' ? 'unverified' : run.phase);
  const position = settled ? undefined : facts.position();
  if (!position) return undefined;
  const view = viewOf(position, facts);
  const told = news(view.state);
  if (!told && position.run.phase !== 'open') return undefined;
  const summary = view.state === 'complete' ? endSummary(position.run, facts) : [];
  return { notice: [statusLine(view, position.run), ...summary].join('\n'), session: compact([told]) };
});

/** Where the host lets a hook answer a prompt, the status costs no model turn. */
export const typedStatus = reaction('tell', ['prompt'], (event, facts) =>
  typedCommand(event)?.name === 'status' ? { endsPrompt: true, notice: statusText(facts) } : undefined,
);
