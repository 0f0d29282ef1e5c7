import { markOf } from '../../../core/checks/check-record';
import type { RunEntry, RunRecord } from '../../../core/ledger/schema';
import { caveatsOf } from '../../../core/run/ending';
import { entriesOf, lastOf } from '../../../core/run/fold';
import type { StepContext } from '../../../core/run/gate';
import { messageOf } from '../../../lib/problem';
import { clip, oneLine } from '../../../lib/text/excerpt';
import { requireStep } from '../../../system/cli/run-access';
import { tryGit } from '../../../system/git/git';
import { hasBranch } from '../../../system/git/worktrees';
import { approvedPermissions } from '../../unattended/contract';
import { requireCheckable } from '../../unattended/io/checkable';
import { limitReached } from '../../unattended/progress';
import { addWorktree } from '../../worktrees/io/create';
import { prepareWorktree, projectFolder } from '../../worktrees/io/prepare';
import { proposalBrief, readProposal } from '../goals';
import { agentFor, modelFor } from './agents';
import { carry, decisionText } from './carry';
import { ask, type Driver, mayGoOn, pawl, Stop, workspaceAt } from './driver';
import { whileDriving } from './lock';

const ROUNDS_FOR_A_GOAL = '6';

function parked({ step }: StepContext, question: string, option: string): RunRecord {
  const fallback = 'Leave it';
  return { type: 'parked', step: step.key, question: clip(question, 2000), options: [option, fallback], fallback };
}

/** Each goal is a round of the order, so the contract's limit on rounds and its dead end apply to goals. */
function closeGoal({ top, progress }: Driver, change: string, done: boolean, evidence: string, more: RunRecord[] = []) {
  top.refresh();
  const { step, facts } = requireStep(top);
  const [outcome, mark] = [done ? 'kept' : 'undone', markOf(facts.snapshot())] as const;
  top.record([...more, { type: 'round', step: step.key, change, outcome, evidence, mark }]);
  progress.say(`Goal: ${oneLine(change)} · ${evidence}`);
}

/** Gives a goal its branch, worktree, run and contract. Returns why not, if its finish condition will not do. */
async function openGoal(driver: Driver, context: StepContext, goal: string, until: string): Promise<string> {
  const { top, runtime } = driver;
  const { run, facts } = context;
  try {
    requireCheckable(context, until, runtime.env);
  } catch (error) {
    return messageOf(error);
  }
  const [risk] = facts.probe.risksIn(until);
  if (risk) return `its finish condition ${risk.does}`;
  const repo = top.workRepo();
  const words = goal.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  let n = entriesOf(run, 'goal').length + 1;
  const name = (): string => `pawl-goal-${n}-${words.slice(0, 4).join('-').slice(0, 40)}`;
  while (hasBranch(repo, name())) n++;
  const { made } = addWorktree(repo, name(), facts);
  await prepareWorktree(made, projectFolder(facts, run), runtime.env);
  await pawl(workspaceAt(driver, made.root), runtime, ['start', 'autonomous-run', goal]);
  const own = workspaceAt(driver, made.root);
  await pawl(own, runtime, ['contract'], { until, 'way-out': 'Leave it to the user.', rounds: ROUNDS_FOR_A_GOAL });
  if ((await pawl(own, runtime, ['verify', until])).code === 0) {
    await pawl(own, runtime, ['abandon', 'Its finish condition passed before any work.']);
    // Without force, git removes neither if it holds any work.
    if (tryGit(repo.root, ['worktree', 'remove', made.root]).ok) tryGit(repo.root, ['branch', '-d', name()]);
    return `\`${until}\` passes already`;
  }
  top.refresh();
  top.record([{ type: 'goal', goal, until, branch: name(), run: own.facts().run()?.id ?? '' }]);
  return '';
}

async function workOn(driver: Driver, context: StepContext, { goal, branch, run: id }: RunEntry<'goal'>) {
  const { top, runtime } = driver;
  const { run: order, facts } = context;
  const root = facts.ofRun(id).workRepo()?.root;
  if (!root) return closeGoal(driver, goal, false, `the worktree of ${branch} is gone`);
  const own = workspaceAt(driver, root, id);
  let question = '';
  await whileDriving(top.workRepo(), id, () => carry(driver, own)).catch((stop) => {
    if (!(stop instanceof Stop) || stop.why !== 'decision') throw stop;
    question = decisionText(stop, own);
  });
  const run = own.facts().run();
  if (!run) return;
  const asked: RunRecord[] = entriesOf(run, 'parked').map(({ seq, ...each }) => ({ ...each, step: context.step.key }));
  if (run.phase !== 'complete') {
    if (run.phase === 'open') own.record([{ type: 'paused', note: question }]);
    asked.push(parked(context, `${goal}: ${question || run.phase}`, `pawl drive --run ${id}`));
    return closeGoal(driver, goal, false, `unfinished on ${branch}`, asked);
  }
  const caveats = caveatsOf(run, own.facts()).map(({ code }) => code);
  const into = order.branch ?? '';
  const permits = [...approvedPermissions(order), ...entriesOf(order, 'granted')];
  // A caveat is for the user to read before the work lands.
  const mayMerge = caveats.length === 0 && permits.some(({ action, target }) => action === 'merge' && target === into);
  const merging = mayMerge && pawl(workspaceAt(driver, order.root, id), runtime, ['finish', 'merge', branch], { into });
  const why = merging ? await merging.then(() => '', messageOf) : caveats.map((code) => `Caveat: ${code}.`).join(' ');
  if (merging && !why) return closeGoal(driver, goal, true, `merged into ${into}`, asked);
  asked.push(parked(context, `Merge ${branch}? ${goal} ${why}`, `pawl finish merge ${branch} --run ${id}`));
  closeGoal(driver, goal, true, `complete on ${branch}, not merged`, asked);
}

/** Works through an open order, one goal at a time, until its budget is used or its agent sees no more worth doing. */
export async function workThroughGoals(driver: Driver): Promise<void> {
  const { top } = driver;
  for (;;) {
    mayGoOn(driver);
    const context = requireStep(top);
    const { run, facts, unmet } = context;
    if (unmet[0]?.name !== 'goals') throw new Stop('decision');
    const goal = lastOf(run, 'goal');
    if (goal && goal.seq > (lastOf(run, 'round')?.seq ?? 0)) {
      await workOn(driver, context, goal);
      continue;
    }
    const limit = limitReached({ run, pending: [], current: context }, facts);
    if (limit) throw new Stop('budget', limit);
    const model = modelFor(agentFor('reviewer', top), 'hardest', top);
    const question = { role: 'reviewer', label: 'next goal', prompt: proposalBrief(run), model } as const;
    const proposal = readProposal((await ask(driver, top, question)).message);
    mayGoOn(driver);
    if (proposal?.question) top.record([parked(context, proposal.question, 'Answer it in a new order')]);
    if (proposal && !proposal.goal) {
      // Each goal was checked and reviewed in its own run, and what else has changed here is the user's.
      const moved = {
        type: 'moved',
        root: run.root,
        base: markOf(top.facts().snapshot()),
        branch: run.branch,
      } as const;
      return top.record([{ type: 'goals-ended', why: proposal.why }, moved]);
    }
    const fault = proposal ? await openGoal(driver, context, proposal.goal, proposal.until) : 'no GOAL and UNTIL lines';
    if (fault) closeGoal(driver, proposal?.goal ?? 'An unreadable proposal', false, `refused: ${oneLine(fault, 300)}`);
  }
}
