import { implementersOf } from '../../../core/agents/rounds';
import { openLanes } from '../../../core/run/fold';
import type { StepContext } from '../../../core/run/gate';
import { viewOf, viewText } from '../../../core/run/view';
import { asData, clip, oneLine } from '../../../lib/text/excerpt';
import type { Workspace } from '../../../system/workspace/workspace';
import { uncommittedWork } from '../../changes/users-edits';
import { contractOf } from '../../unattended/contract';
import { type DriverMove, nextMove } from '../next-move';
import { commitWork } from './commit';
import { type Driver, mayGoOn, pawl, Stop, workspaceAt } from './driver';
import { callDue } from './due-call';

/** The gates count fix rounds. This bounds what they do not count, such as a check that keeps failing. */
const MOST_IMPLEMENTER_CALLS = 10;

/** Nobody reads a command before the driver runs it, so the guard's question is put to the user. */
function requireHarmless({ facts }: StepContext, line: string): void {
  const [risk] = facts.probe.risksIn(line);
  if (risk) throw new Stop('decision', `\`${risk.command}\` ${risk.does}. If that is right, run \`${line}\` yourself.`);
}

/** Lanes that can go on do so, whatever stops another. */
async function driveLanes(driver: Driver, { run }: StepContext): Promise<void> {
  // Each lane's check listens for the process's exit, and Node warns past ten listeners.
  process.setMaxListeners(0);
  const lanes = openLanes(run).map(async (lane) => {
    const workspace = workspaceAt(driver, lane.root, lane.run);
    if (!workspace.facts().repo) return;
    await carry(driver, workspace).catch((stop) => {
      if (stop instanceof Stop && stop.why === 'decision')
        stop.message = `${decisionText(stop, workspace)}\nThat is a lane: give its pawl command \`--run ${lane.run}\`.`;
      throw stop;
    });
  });
  for (const result of await Promise.allSettled(lanes)) if (result.status === 'rejected') throw result.reason;
}

/** A stop with no words of its own is explained by what the step needs. */
export function decisionText({ message }: Stop, workspace: Workspace): string {
  const facts = workspace.facts();
  const { dispatch, resume, lanes, ...view } = viewOf(facts.position(), facts);
  return message || viewText(view, facts);
}

/** Carries one run to its end, or to its `goals` step. */
export async function carry(driver: Driver, workspace: Workspace): Promise<void> {
  const { runtime, progress } = driver;
  const made = new Map<string, number>();
  const tally = (key: string): number => made.set(key, (made.get(key) ?? 0) + 1).get(key) ?? 0;
  let refused = { tree: '', said: '' };
  for (;;) {
    workspace.refresh();
    workspace.settle();
    const facts = workspace.facts();
    const { run, current } = facts.position() ?? {};
    if (!run || !current) return;
    mayGoOn(driver);
    if (current.unmet.length === 0) throw new Stop('decision');
    const { step, need } = current;
    const [context, { tree, head }] = [{ ...current, run, facts }, facts.snapshot()];
    // A refused commit is tried again after each call, which may have mended only its subject.
    const here = (move: DriverMove): string =>
      `${step.key} ${head} ${tree} ${move} ${move === 'commit' && run.dispatches.length}`;
    const due = nextMove(context, (move) => made.has(here(move)));
    // A playbook has no gate for it, and a reviewer should see what will be merged.
    const loose = due === 'review' && !made.has(here('commit')) && uncommittedWork(run, facts).length > 0;
    const move = loose ? 'commit' : due === 'review' && refused.tree === tree ? 'implement' : due;
    const times = tally(here(move));
    const note = (text: string) => ({ type: 'noted', step: step.key, text }) as const;
    const said = implementersOf(context).at(-1)?.report?.text ?? '';
    const command = (words: string[]) => progress.during(`${step.id} ${move}`, () => pawl(workspace, runtime, words));
    const refusal = refused.tree === tree ? refused.said : '';
    const lack = refusal ? `git commit said:\n${asData(refusal, 1000)}` : need.missing.join('\n');
    const stuck = (why: string): Stop => new Stop('decision', `${why}\n${lack}`);

    switch (move) {
      case 'goals':
        return;
      case 'decision':
        throw new Stop('decision');
      case 'review':
        // A large change takes one call for each of its parts.
        if (tally(`${here(move)} ${need.review} ${run.verdicts.length}`) > 2)
          throw stuck('The reviewer was asked twice.');
        await callDue(driver, workspace, context);
        break;
      case 'implement': {
        const most = step.tasks ? MOST_IMPLEMENTER_CALLS : (contractOf(run)?.rounds ?? MOST_IMPLEMENTER_CALLS);
        if (times > 2) throw stuck('The implementer was asked twice, and changed nothing.');
        if (tally(step.key) > most) throw stuck(`The implementer was asked ${most} times.`);
        if (said && !refusal) progress.say(`${step.id} sent back · ${oneLine(need.missing[0] ?? '', 300)}`);
        await callDue(driver, workspace, context, refusal);
        break;
      }
      case 'check': {
        requireHarmless(context, 'pawl check');
        const { code, text } = await command(['check']);
        progress.say(`${step.id} check · ${code ? oneLine(text, 200) : 'pass'}`);
        break;
      }
      case 'condition':
        for (const until of contractOf(run)?.until ?? []) {
          requireHarmless(context, until.command);
          await command(['verify', until.command]);
        }
        break;
      case 'commit': {
        const answer = await progress.during(`${step.id} commit`, () => commitWork(driver, context));
        if (answer) progress.say(`${step.id} commit · refused: ${oneLine(answer, 200)}`);
        // A hook that keeps rewriting the files would go on for ever.
        if (answer && tally(`${step.key} refused`) > 5)
          throw new Stop('decision', `git commit said:\n${asData(answer, 1000)}`);
        refused = { tree: answer && tree, said: answer };
        break;
      }
      case 'make-lanes':
        progress.say((await command(['lanes'])).text.split('\nPawl')[0] ?? '');
        break;
      case 'drive-lanes':
        await driveLanes(driver, context);
        break;
      case 'pass-concerns':
        workspace.record([note("The implementer's concerns are left to the reviewer, who gets its report.")]);
        break;
      case 'park-question': {
        const options = ['Go on with what is easiest to take back', 'Answer it, and have the task changed'];
        workspace.record([
          { type: 'parked', step: step.key, question: clip(said, 2000), options, fallback: options[0] ?? '' },
          note('Nobody is there to answer. Choose what is easiest to take back, and say what you chose.'),
        ]);
      }
    }
  }
}
