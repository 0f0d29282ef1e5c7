import { agentsStillOut } from '../../../core/agents/dispatch';
import { justChecked } from '../../../core/checks/results';
import type { HookEvent } from '../../../core/events/event';
import { type Decision, ifNew, reaction } from '../../../core/events/reaction';
import { pawlCalls } from '../../../core/events/shell-calls';
import { typedCommand } from '../../../core/events/typed-command';
import { commandNamed } from '../../../core/rules';
import type { Facts } from '../../../core/run/facts';
import { entriesOf, isTaskPlan, lastOf } from '../../../core/run/fold';
import { sourceOf } from '../../../core/run/source';
import { resumeHint, statusLine, viewOf, viewText } from '../../../core/run/view';
import { compact } from '../../../lib/list';
import { asData } from '../../../lib/text/excerpt';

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
  if (!position || agentsStillOut(position, facts)) return undefined;
  const { run, current } = position;
  const view = viewOf(position, facts);
  // The controller's own test runs tell it what is missing. It needs to hear only of a new step, or a new job in one.
  const own = current && !current.step.implementer && !view.dispatch && current.need.kind !== 'fix';
  const job = own ? '' : `${view.missing} ${run.dispatches.length}`;
  const news = ifNew(
    facts,
    'step',
    `${run.id} ${view.state} ${view.step?.id} ${view.step?.kind} ${view.warnings} ${job}`,
  );
  // Unless it has just seen a pass that leaves the check of its step unmet.
  const justPassed = own && !silently && justChecked(run, facts) && lastOf(run, 'check')?.exit === 0;
  const inVain =
    justPassed && current.unmet.some(({ name }) => name === 'green') && facts.changedSince(run.start.base).length > 0;
  const told = news ?? (inVain && ifNew(facts, 'in vain', `${run.id} ${view.missing}`));
  if (!told) return undefined;
  const guidance = ifNew(facts, 'guidance', `${run.id} ${view.step?.id}`);
  const session = compact([told, guidance]);
  return silently ? { session } : { session, context: viewText(view, facts, guidance !== undefined) };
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
  if (agent) return undefined;
  const run = facts.run();
  if (run?.phase !== 'open') {
    const other = [...facts.otherRuns(), ...(run?.phase === 'paused' ? [run] : [])].findLast(
      ({ root }) => root === facts.repo?.root || facts.repo?.root === facts.repo?.main,
    );
    return other && { context: resumeHint(other) };
  }
  const position = facts.position();
  const view = viewOf(position, facts);
  const notes = entriesOf(run, 'noted').map(({ text }) => `Noted: ${text}`);
  const about =
    (position && sourceOf(run, facts).recap?.(position, facts)) ??
    asData([`${run.start.source.name}: ${run.start.goal}`, ...notes.slice(-3)].join('\n'), 900);
  const context = `${statusLine(view, position?.run ?? run)} in ${run.root}. Closed steps are done; do not redo them.\n${about}\n${viewText(view, facts)}`;
  return { context, session: announcement(facts, true)?.session ?? [] };
});
