import { agentsStillOut } from '../../../core/agents/dispatch';
import { justChecked } from '../../../core/checks/results';
import type { HookEvent } from '../../../core/events/event';
import { type Decision, ifNew, reaction } from '../../../core/events/reaction';
import { pawlCalls } from '../../../core/events/shell-calls';
import { typedCommand } from '../../../core/events/typed-command';
import { commandNamed } from '../../../core/rules';
import type { Facts } from '../../../core/run/facts';
import { entriesOf, isTaskPlan } from '../../../core/run/fold';
import { sourceOf } from '../../../core/run/source';
import { endSummary, resumeHint, statusLine, viewOf, viewText } from '../../../core/run/view';
import { asData } from '../../../lib/text/excerpt';
import { statusText } from '../status';

const MOVES_HEAD = /\bgit\b.*\b(commit|merge|rebase|switch|checkout|restore|reset|revert|cherry-pick|stash|pull)\b/s;

/** Whether the event may have moved the run. Other events cost no look at the tree. */
function mayHaveMoved(event: HookEvent, facts: Facts): boolean {
  const run = facts.run();
  if (!run) return false;
  if (sourceOf(run, facts).edited?.(run, facts)) return true;
  switch (event.kind) {
    case 'after-shell':
      return MOVES_HEAD.test(event.command) || justChecked(run, facts);
    case 'after-edit':
      return /\.md$/i.test(event.path) && !isTaskPlan(run);
    case 'after-agent':
      return event.ended;
    case 'prompt':
      return event.finished !== undefined || (typedCommand(event)?.name ?? 'status') !== 'status';
    default:
      return true;
  }
}

function announcement(facts: Facts, silently: boolean): Decision | undefined {
  const position = facts.position();
  if (!position) return undefined;
  const { run, current } = position;
  const view = viewOf(position, facts);
  const awaited = agentsStillOut(position, facts);
  // The controller's own test runs tell it what is missing. It needs to hear only of a new step, or a new job in one.
  const own = current && !current.step.implementer && !view.dispatch && current.need.kind !== 'fix';
  const news = ifNew(
    facts,
    'step',
    `${run.id} ${view.state} ${view.step?.id} ${view.step?.kind} ${view.warnings} ${own ? '' : `${view.missing} ${run.dispatches.length}`}`,
  );
  // Unless it has just seen a pass that leaves the check of its step unmet.
  const inVain =
    own &&
    !silently &&
    current.unmet.some(({ name }) => name === 'green') &&
    justChecked(run, facts) &&
    entriesOf(run, 'check').at(-1)?.exit === 0 &&
    facts.changedSince(run.start.base).length > 0;
  const told = news ?? (inVain ? ifNew(facts, 'in vain', `${run.id} ${view.missing}`) : undefined);
  if (!told || awaited) return undefined;
  const guidance = ifNew(facts, 'guidance', `${run.id} ${view.step?.id}`);
  return {
    session: [told, ...(guidance ? [guidance] : [])],
    ...(!silently && { context: viewText(view, facts, guidance !== undefined) }),
  };
}

/** A finished subagent, a check or a commit brings the next step with it, so that bookkeeping costs no turn. */
export const announceStep = reaction(
  'tell',
  ['after-shell', 'after-edit', 'after-agent', 'prompt', 'answers'],
  (event, facts) => {
    const run = event.agent ? undefined : facts.run();
    if (!run) return undefined;
    const printed =
      event.kind === 'after-shell' &&
      pawlCalls(event.command, facts).some(([name]) => commandNamed(facts.registry, name)?.printsStep);
    // A run that ended at a subagent's stop has yet to be told to the controller.
    const live =
      run.phase === 'open' || event.kind === 'after-agent' || (event.kind === 'prompt' && event.finished !== undefined);
    return printed || (live && mayHaveMoved(event, facts)) ? announcement(facts, printed) : undefined;
  },
);

export const restoreStep = reaction('tell', ['session-start'], ({ agent }, facts) => {
  const run = agent ? undefined : facts.run();
  if (agent) return undefined;
  if (run?.phase !== 'open') {
    const other = [...facts.otherRuns(), ...(run?.phase === 'paused' ? [run] : [])].findLast(
      ({ root }) => root === facts.repo?.root || facts.repo?.root === facts.repo?.main,
    );
    return other && { context: resumeHint(other) };
  }
  const position = facts.position();
  const view = viewOf(position, facts);
  const notes = entriesOf(run, 'noted')
    .slice(-3)
    .map(({ text }) => `Noted: ${text}`);
  const about =
    (position && sourceOf(run, facts).recap?.(position, facts)) ??
    asData([`${run.start.source.name}: ${run.start.goal}`, ...notes].join('\n'), 900);
  const context = `${statusLine(view, position?.run ?? run)} in ${run.root}. Closed steps are done; do not redo them.\n${about}\n${viewText(view, facts)}`;
  return { context, session: announcement(facts, true)?.session ?? [] };
});

/** The user sees where an open run stands at each stop, its end once, and any later edit that makes that end untrue. */
export const statusAtStop = reaction('tell', ['stop'], (_, facts) => {
  const run = facts.run();
  const isNews = (state: string): boolean => ifNew(facts, 'stop', `${run?.id} ${state}`) !== undefined;
  const settled = run && run.phase !== 'open' && !isNews(run.phase === 'complete' ? 'unverified' : run.phase);
  const position = settled ? undefined : facts.position();
  if (!position) return undefined;
  const view = viewOf(position, facts);
  const told = ifNew(facts, 'stop', `${position.run.id} ${view.state}`);
  return told || position.run.phase === 'open'
    ? {
        notice: [
          statusLine(view, position.run),
          ...(view.state === 'complete' ? endSummary(position.run, facts) : []),
        ].join('\n'),
        session: told ? [told] : [],
      }
    : undefined;
});

/** Where the host lets a hook answer a prompt, the status costs no model turn. */
export const typedStatus = reaction('tell', ['prompt'], (event, facts) =>
  typedCommand(event)?.name === 'status' ? { endsPrompt: true, notice: statusText(facts) } : undefined,
);
