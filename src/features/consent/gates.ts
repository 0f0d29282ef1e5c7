import { isCode } from '../../core/checks/code-paths';
import { deny, reaction } from '../../core/events/reaction';
import { placedCommands } from '../../core/events/shell-calls';
import type { Gate, RunRecord, Step } from '../../core/ledger/schema';
import { endedWithNoCode } from '../../core/run/ending';
import { activeRun, type Facts, nobodyThere, pathInProject } from '../../core/run/facts';
import { entriesOf, hasGate, type Run } from '../../core/run/fold';
import { type GateRule, inStep, lastNote, type Need, type StepContext } from '../../core/run/gate';
import { approvalDigest, digestAt, stepDocument } from '../../core/run/step-document';
import { effectsOf } from '../../lib/shell/effects';
import { oneLine } from '../../lib/text/excerpt';
import { asApproved, howToAsk } from './consent';

const userMust = (line: string): Need => ({ kind: 'approval', user: true, missing: [line] });

function approved(context: StepContext): boolean {
  const digest = approvalDigest(context);
  return inStep(context, 'approved').some((approval) => approval.digest === digest);
}

const mayBeRuled = (facts: Facts, { args }: Gate): boolean =>
  args[0] === 'design' && (nobodyThere(facts) || facts.settings().autonomy);

export const approval: GateRule = {
  name: 'approval',
  holds:
    "The user said yes after the step's document or note last changed. Until then, edits to code are refused, unless an earlier step builds. `approval design` becomes a logged ruling " +
    'when nobody is there to ask, or `autonomy` is on.',
  last: true,
  need(context, gate) {
    if (approved(context) || mayBeRuled(context.facts, gate)) return undefined;
    const what = oneLine(stepDocument(context) ?? 'this');
    const voided = inStep(context, 'approved').length > 0 ? 'It changed after the yes. ' : '';
    return userMust(`${voided}The user must approve ${what}. ${howToAsk(context.facts)}`);
  },
  onClose(context) {
    const { step } = context;
    const path = stepDocument(context);
    if (approved(context)) return path ? { approved: asApproved(path, context.facts) } : undefined;
    const ruling = {
      decision: `Went on without the user's approval: ${step.title}`,
      why: 'Nobody was there to ask, or autonomy is on.',
      cost: 'The work may follow a design that the user would have changed.',
      evidence: path ?? lastNote(context) ?? '',
    };
    return { records: [{ type: 'ruling', step: step.key, byPawl: true, ...ruling }] };
  },
};

/** A plan is built on the main branch only with the user's consent. */
export const branch: GateRule = {
  name: 'branch',
  need(context) {
    const { facts } = context;
    const repo = facts.workRepo();
    const checkout = repo && facts.checkout(repo);
    if (!checkout?.onTrunk || inStep(context, 'approved').length > 0) return undefined;
    const ways = 'Run `pawl worktree` or `git switch -c NAME`; or `pawl approve`, which asks the user.';
    return userMust(`Working on the main branch (${checkout.branch}) needs the user's consent. ${ways}`);
  },
  onClose({ run, facts }) {
    const repo = facts.workRepo();
    const name = repo && facts.checkout(repo).branch;
    return { records: name && name !== run.branch ? [{ type: 'moved', root: run.root, branch: name }] : [] };
  },
};

/** Approved documents go on with the work, so that an edit voids the yes under later steps too. */
export const approvedIn = (run: Run): RunRecord[] =>
  [...run.closed.values()].flatMap(({ approved }) => (approved ? [{ type: 'agreed' as const, ...approved }] : []));

/** The same, from a run that only designed what the next one builds. */
export const agreedIn = (earlier: Run | undefined): RunRecord[] =>
  earlier && endedWithNoCode(earlier) ? approvedIn(earlier) : [];

export function editedSinceAgreed(run: Run, facts: Facts): Need | undefined {
  const latest = new Map(entriesOf(run, 'agreed').map(({ path, digest }) => [path, digest]));
  const [path] = [...latest].find(([each, digest]) => facts.exists(each) && digestAt(facts, each) !== digest) ?? [];
  if (!path || nobodyThere(facts) || facts.settings().autonomy) return undefined;
  const need = userMust(
    `${oneLine(path)} changed after the yes. The user must approve it again. Tell them what changed. ${howToAsk(facts)}`,
  );
  return { ...need, code: 'approval', approves: [{ type: 'agreed', ...asApproved(path, facts) }] };
}

const builds = (step: Step): boolean => hasGate(step, 'red') || hasGate(step, 'green');

/** The step whose design the user has yet to approve, if nothing is to be built before it. */
function awaitedDesign(run: Run, facts: Facts): Step | undefined {
  const step = run.steps.find((each) => !run.closed.has(each.key) && (builds(each) || hasGate(each, 'approval')));
  const gate = step?.gates.find(({ name, args }) => name === 'approval' && args[0] === 'design');
  return step && gate && !builds(step) && !mayBeRuled(facts, gate) ? step : undefined;
}

function isProjectCode(file: string, facts: Facts): boolean {
  const path = pathInProject(file, facts);
  // Pictures and logs go with a design.
  return !!path && isCode(path) && !/^\.(pawl|git)\/|\.(png|jpe?g|svg|mmd|log)$|^docs?(\/|$)/i.test(path);
}

export const holdCode = reaction('record', ['before-edit', 'before-shell'], (event, facts) => {
  const run = activeRun(facts);
  if (!run || !awaitedDesign(run, facts)) return undefined;
  const files =
    event.kind === 'before-edit'
      ? [event.path]
      : placedCommands(event.command, facts).flatMap((command) =>
          command.words[0] === 'mkdir' ? [] : effectsOf(command).files.map(({ path }) => path),
        );
  // The ledger may not show yet that the step has closed.
  const position = files.some((file) => isProjectCode(file, facts)) ? facts.position() : undefined;
  const step = position && awaitedDesign(position.run, facts);
  if (!step) return undefined;
  const next = position.current?.need.user ? howToAsk(facts) : '`pawl next` says what the design still needs.';
  return deny(
    `No code is written before the user approves the design ("${oneLine(step.title)}"). ${next} Experiments can go in a folder outside the project.`,
  );
});
