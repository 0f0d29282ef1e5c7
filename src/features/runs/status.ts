import { ifNew, reaction } from '../../core/events/reaction';
import { typedCommand } from '../../core/events/typed-command';
import { caveatLine, caveatsOf, endedWithNoCode } from '../../core/run/ending';
import type { Facts } from '../../core/run/facts';
import { firstOpenStep, isLive, lastOf, type Run } from '../../core/run/fold';
import { endedView, endSummary, statusLine, stepList, viewOf, viewText } from '../../core/run/view';
import { compact } from '../../lib/list';
import { oneLine } from '../../lib/text/excerpt';

/** A run that was started inside another gives way to it when it ends, and would so end unseen. */
function endedInside(run: Run | undefined, facts: Facts, since = ''): { id: string; line: string }[] {
  return (run?.start.nests ? facts.probe.runsAfter(run) : []).flatMap((inner) => {
    if (isLive(inner) || (lastOf(inner, 'ended')?.at ?? '') < since) return [];
    const how = endedWithNoCode(inner) ? 'with no code changed' : inner.phase;
    const caveats = caveatsOf(inner, facts).map(caveatLine);
    return {
      id: inner.id,
      line: [`Pawl: ${oneLine(inner.start.source.name, 60)} ended ${how}`, ...caveats].join(' · '),
    };
  });
}

/** The run's name, each step, its caveats and what the current step needs. A user is spared the model's instructions. */
export function statusText(facts: Facts, forUser = false): string {
  const position = facts.position();
  const view = viewOf(position, facts);
  if (!position) return viewText(view, facts);
  const { run, current } = position;
  const steps = stepList(run)
    .filter(({ id }, n) => !run.steps[n]?.whenChanged || id === current?.step.id)
    .map(({ id, title, status, reason }) => {
      const lifted = status === 'waived' || status === 'skipped' ? status : 'a gate was skipped';
      return `${status.padEnd(9)} ${id}: ${title}${reason ? ` (${lifted}: ${oneLine(reason)})` : ''}${forUser && id === current?.step.id ? ' ← now' : ''}`;
    });
  const caveats = current ? view.caveats.map((caveat) => `Caveat ${caveatLine(caveat)}`) : [];
  const inner = endedInside(run, facts).map(({ line }) => line);
  const needs = forUser
    ? [
        statusLine({ ...view, caveats: current ? [] : view.caveats }, run),
        ...(current ? view.missing : endSummary(run, facts)),
      ]
    : [viewText(view, facts)];
  return [`${run.start.source.name} (run ${run.id})`, ...steps, ...caveats, ...inner, '', ...needs].join('\n');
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
  const inner = endedInside(run, facts, facts.sessionLog('prompted').at(-1)?.at).flatMap(({ id, line }) => {
    const record = ifNew(facts, `end of ${id}`, line);
    return record ? { line, record } : [];
  });
  const notice = [...inner.map(({ line }) => line), statusLine(view, position.run), ...summary].join('\n');
  return { notice, session: compact([told, ...inner.map(({ record }) => record)]) };
});

/** Where the host lets a hook answer a prompt, the status costs no model turn. */
export const typedStatus = reaction('tell', ['prompt'], (event, facts) =>
  typedCommand(event)?.name === 'status' ? { endsPrompt: true, notice: statusText(facts, true) } : undefined,
);
