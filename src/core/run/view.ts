import { compact } from '../../lib/list';
import { fewOf, oneLine } from '../../lib/text/excerpt';
import { shellWord } from '../../lib/text/quote';
import { type AgentInput, assignmentAt } from '../agents/dispatch';
import { type Caveat, caveatLine, caveatsOf, endedWithNoCode } from './ending';
import type { Facts } from './facts';
import { entriesOf, isOpen, isTaskPlan, lastOf, openLanes, type Run } from './fold';
import { type Move, moveOf } from './gate';
import type { Position } from './position';
import { sourceOf } from './source';
import { asksForPlan } from './step-document';

type RunState = 'none' | 'active' | 'waiting' | 'paused' | 'complete' | 'unverified' | 'abandoned';

/** What `pawl next --json` prints. */
export interface View {
  readonly state: RunState;
  readonly run?: string;
  readonly step: { readonly id: string; readonly kind: string; readonly title: string } | null;
  readonly missing: readonly string[];
  /** What `missing` says, for programs. */
  readonly need?: { readonly code: string; readonly move: Move };
  readonly caveats: readonly Caveat[];
  readonly guidance?: string;
  readonly dispatch?: AgentInput;
  readonly resume?: string;
  readonly command?: string;
  readonly warnings?: readonly string[];
  /** The tasks that run side by side. The other fields repeat the first that needs something now. */
  readonly lanes?: readonly View[];
}

function staleText(run: Run, facts: Facts): string {
  const mark = lastOf(run, 'closed')?.mark;
  const paths = mark ? facts.changedSince(mark) : [];
  const which = paths.length > 0 ? ` Changed: ${fewOf(paths)}.` : '';
  return `The code changed after the run ended. \`pawl resume\` checks and reviews it again.${which}`;
}

export const resumeHint = (run: Run): string =>
  `Pawl run "${oneLine(run.start.source.name, 80)}" is ${run.phase} here. To go on with it: \`pawl resume --run ${run.id}\`.`;

function warningsOf(run: Run, facts: Facts): string[] {
  const { kind, name } = run.start.source;
  const lost = kind === 'plan' && run.phase === 'open' && facts.workRepo() && !facts.exists(name);
  return compact([
    run.damaged[0] && `Damaged ledger lines were skipped: ${fewOf(run.damaged.map(String))}. All other records stand.`,
    lost &&
      `The plan ${oneLine(name)} is missing. The run goes on from its recorded tasks; restore the file to amend it.`,
  ]);
}

export function endedView(run: Run, facts: Facts): Pick<View, 'state' | 'missing'> {
  const { state = 'abandoned', reason = '', tree } = lastOf(run, 'ended') ?? {};
  if (run.start.parent) return { state: 'active', missing: ['This lane has ended. When all have, run `pawl lanes`.'] };
  const merged = entriesOf(run, 'finished').some(({ choice }) => choice === 'merge');
  const verified = state === 'complete' && run.verdicts.length > 0 && !merged;
  if (verified && facts.workRepo() && facts.snapshot().tree !== tree)
    return { state: 'unverified', missing: [staleText(run, facts)] };
  return { state, missing: state === 'unverified' ? [reason] : [] };
}

/** The lanes that are still at work, those whose agent is running last. */
function laneViews(run: Run, facts: Facts): View[] {
  const lanes = openLanes(run).map((lane) => facts.ofRun(lane.run));
  const running = (lane: Facts): number => Number(lane.run()?.dispatches.some(({ agent, report }) => agent && !report));
  return lanes
    .toSorted((a, b) => running(a) - running(b))
    .flatMap((lane) => (lane.position()?.current && lane.workRepo() ? [viewOf(lane.position(), lane)] : []));
}

export function viewOf(position: Position | undefined, facts: Facts): View {
  if (!position) {
    const warnings = facts.otherRuns().slice(-3).map(resumeHint);
    return { state: 'none', step: null, missing: [], caveats: [], warnings };
  }
  const { run, current } = position;
  const { warnings: more = [], ...remarks } = sourceOf(run, facts).remarks?.(position, facts) ?? {};
  const warnings = [...warningsOf(run, facts), ...more];
  const shared = { run: run.id, caveats: caveatsOf(run, facts), ...remarks, ...(warnings.length > 0 && { warnings }) };
  if (!current) return { ...endedView(run, facts), step: null, ...shared };
  const { step, need, unmet } = current;
  const lanes = unmet[0]?.name === 'lane' && !need.command ? laneViews(run, facts) : [];
  if (lanes[0]) return { ...lanes[0], missing: [...need.missing, ...lanes[0].missing], lanes, ...shared };
  const assignment = assignmentAt(position, facts);
  const ownWork = !step.implementer && need.kind !== 'fix' && !need.review && unmet.length > 0;
  const guidance =
    step.kind === 'step' && need.kind !== 'fix' ? step.text : step.tasks && ownWork ? taskPointer(run, step.id) : '';
  return {
    state: run.phase === 'paused' ? 'paused' : need.user ? 'waiting' : 'active',
    step: { id: step.id, kind: need.kind, title: oneLine(step.title) },
    missing: need.missing,
    need: { code: need.code ?? 'blocked', move: moveOf(step, need) },
    ...(guidance && { guidance }),
    ...(assignment ? { dispatch: assignment.input } : need.command && { command: need.command }),
    ...(assignment?.resume && { resume: assignment.resume }),
    ...shared,
  };
}

const taskPointer = (run: Run, id: string): string =>
  `Its steps are under ${id.replace('-', ' ')} in ${oneLine(run.start.source.name)}.`;

export const endSummary = (run: Run | undefined, facts: Facts): string[] =>
  run && (run.phase === 'complete' || run.phase === 'unverified') && !run.start.parent && !endedWithNoCode(run)
    ? facts.registry.features.flatMap(({ summary }) => summary?.(run, facts) ?? [])
    : [];

/** To a model too, `complete` means that the work is done, and a run that only planned it has not begun that. */
function noCodeText(run: Run): string {
  const plans = run.steps.filter(({ gates }) => gates.some(asksForPlan));
  const plan = entriesOf(run, 'named').findLast(({ step }) => plans.some(({ key }) => key === step));
  if (!plan) return 'Pawl: complete. No code changed.';
  const next = `\`pawl start ${oneLine(shellWord(plan.path), 400)}\` builds it.`;
  return `Pawl: ${oneLine(run.start.source.name, 60)} ended, with no code changed. The plan is saved: ${next}`;
}

function endedText({ state, missing, caveats }: View, run: Run | undefined, facts: Facts): string {
  if (!run || state === 'none') return 'No run. `pawl start PLAYBOOK` or `pawl start PLAN.md` opens one.';
  if (state === 'active') return missing.join(' ');
  const outer = facts
    .openRuns()
    .findLast((each) => isOpen(each) && each.start.nests && each.id < run.id && each.session === run.session);
  const unfinished = run.start.source.kind === 'plan' && state !== 'abandoned' && !lastOf(run, 'finished');
  return compact([
    endedWithNoCode(run) && state === 'complete' ? noCodeText(run) : `Pawl: ${state}.`,
    ...missing,
    ...caveats.map((caveat) => `Caveat ${caveatLine(caveat)}`),
    (lastOf(run, 'ruling') ?? lastOf(run, 'skipped')) &&
      'Tell the user the rulings and skips that `pawl report` lists.',
    unfinished && 'Let the user choose: `pawl finish merge`, `pawl finish pr` or `pawl finish keep`.',
    run.session && outer && `The run of ${oneLine(outer.start.source.name)} is still open: \`pawl next\`.`,
  ]).join(' ');
}

const saysMore = ({ id, kind }: NonNullable<View['step']>): boolean => kind !== 'step' && kind !== id;

/** The view for a model. A step's guidance is left out once it has been given. */
export function viewText(view: View, facts: Facts, withGuidance = true): string {
  const { step, missing, guidance, dispatch, resume, warnings = [] } = view;
  const laneText = (lane: View): string =>
    `${viewText(lane, facts)}${lane.dispatch ? '' : `\nGive this lane's pawl commands \`--run ${lane.run}\`.`}`;
  if (view.lanes) return [missing[0], ...view.lanes.map(laneText)].join('\n');
  if (!step) {
    const run = facts.position()?.run;
    return compact([endedText(view, run, facts), ...endSummary(run, facts), guidance, ...warnings]).join('\n');
  }
  return compact([
    `Pawl ${step.id}${saysMore(step) ? ` (${step.kind})` : ''}: ${step.title}`,
    withGuidance && guidance,
    ...missing,
    dispatch && `${facts.host.agentTool} input: ${JSON.stringify(facts.host.agentArguments(dispatch))}`,
    resume && `Better: send that prompt to agent ${resume}, which knows the task.`,
    ...warnings,
  ]).join('\n');
}

/** Where the run stands now, for a model. */
export const stepText = (facts: Facts, withGuidance = true): string =>
  viewText(viewOf(facts.position(), facts), facts, withGuidance);

/** Every step, with how it ended. */
export function stepList(run: Run): { id: string; title: string; status: string; reason?: string }[] {
  const skips = new Map(entriesOf(run, 'skipped').map(({ step, reason }) => [step, reason]));
  const waivers = new Map(entriesOf(run, 'waived').map(({ step, reason }) => [step, reason]));
  return run.steps.map(({ key, id, title }) => {
    const how = run.closed.get(key)?.how ?? 'open';
    const reason = waivers.get(key) ?? skips.get(key);
    return { id, title: oneLine(title), status: how === 'held' ? 'done' : how, ...(reason && { reason }) };
  });
}

/** The line that the user sees at each stop, and in the editor's status bar. */
export function statusLine(view: Pick<View, 'state' | 'step' | 'missing' | 'caveats' | 'warnings'>, run: Run): string {
  const { step, missing, caveats, warnings = [] } = view;
  const steps = run.steps.filter(({ whenChanged }) => !whenChanged);
  const done = `${steps.filter(({ key }) => run.closed.has(key)).length}/${steps.length} steps`;
  const where = step ? `${step.id}${saysMore(step) ? `: ${step.kind}` : ''}` : missing[0];
  // A phase's id is only its number.
  const title = step && isTaskPlan(run) && step.kind === 'step' && oneLine(step.title, 60);
  // To a person, `complete` means that code was checked and reviewed.
  const state = endedWithNoCode(run) ? `${oneLine(run.start.source.name, 60)} ended, with no code changed` : view.state;
  return compact([`Pawl: ${state}`, done, where, title, ...caveats.map(caveatLine), ...warnings]).join(' · ');
}
