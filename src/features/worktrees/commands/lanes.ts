import { markOf, writtenByChecks } from '../../../core/checks/check-record';
import type { RunEntry, RunRecord, Step } from '../../../core/ledger/schema';
import type { Repo } from '../../../core/run/code';
import { entriesOf, openLanes, type Run, waveAt } from '../../../core/run/fold';
import { Refusal } from '../../../lib/problem';
import { asData, fewOf } from '../../../lib/text/excerpt';
import type { Command } from '../../../system/cli/command';
import { requireStep, stepOutcome } from '../../../system/cli/run-access';
import { untouched } from '../../../system/git/byproducts';
import { tryGit } from '../../../system/git/git';
import { createRun } from '../../../system/ledger/runs';
import type { Workspace } from '../../../system/workspace/workspace';
import { removeWorktree, whyKept } from '../io/contents';
import { addWorktree } from '../io/create';
import { mergeInto, tipOf } from '../io/merge';
import { prepareWorktree, projectFolder } from '../io/prepare';

async function openLane(workspace: Workspace, run: Run, repo: Repo, step: Step): Promise<string> {
  const branch = `${run.branch}-${step.id}-${run.length}`;
  const { made } = addWorktree(repo, branch, workspace.facts());
  const setUp = await prepareWorktree(made, projectFolder(workspace.facts(), run), workspace.place.env);
  const { seq, at, session, ...start } = run.start;
  const own = { ...step, gates: step.gates.filter(({ name }) => name !== 'lane') };
  const base = markOf(workspace.facts().snapshot(made));
  const id = createRun(repo, step.id, [
    { ...start, parent: run.id, host: run.host, preamble: run.preamble, steps: [own], root: made.root, branch, base },
    ...entriesOf(run, 'checks-chosen')
      .slice(-1)
      .map(({ seq, ...chosen }) => chosen),
  ]);
  workspace.record([{ type: 'lane', step: step.key, run: id, root: made.root }]);
  return `${step.id} has ${made.root}${setUp.some(({ exit, copied }) => exit !== 0 && !copied) ? ', where installing the dependencies failed' : ''}.`;
}

/** What the final reviewer and the report need of a lane. */
const inherited = (lane: Run): RunRecord[] => [
  ...[
    ...entriesOf(lane, 'ruling'),
    ...entriesOf(lane, 'skipped'),
    ...entriesOf(lane, 'waived'),
    ...entriesOf(lane, 'check'),
    ...entriesOf(lane, 'proof'),
  ].map(({ seq, ...record }) => record),
  ...lane.verdicts.map(({ seq, ...verdict }) => ({ ...verdict, type: 'verdict' as const })),
];

async function joinLane(workspace: Workspace, run: Run, { step, run: id }: RunEntry<'lane'>): Promise<string> {
  const facts = workspace.facts().ofRun(id);
  const [lane, repo] = [facts.run(), facts.workRepo()];
  const name = lane?.steps[0]?.id;
  const reviewed =
    lane &&
    repo &&
    run.steps.some(({ key }) => key === step) &&
    entriesOf(lane, 'ended').at(-1)?.tree === facts.snapshot().tree;
  const [tip, base] = [reviewed ? facts.snapshot().head : '', facts.checkout(workspace.workRepo()).branch];
  if (!base) throw new Refusal(`HEAD is detached. Run \`git switch ${run.branch}\`, then \`pawl lanes\` again.`);
  const result = reviewed ? await mergeInto({ repo, tip, base, subject: `Merge ${name}` }) : undefined;
  const merged = reviewed === true && !result?.conflicts;
  workspace.record([...(merged ? inherited(lane) : []), { type: 'joined', step, merged }]);
  const kept = repo && whyKept(repo, untouched(repo.root, writtenByChecks(facts, repo)));
  const left = kept ? ` ${repo.root} is kept: ${kept}.` : repo ? removeWorktree(repo) : '';
  if (merged && !kept && lane.branch && tipOf(repo, lane.branch) === tip)
    tryGit(run.root, ['branch', '-D', lane.branch]);
  if (result && !result.conflicts) return `Merged ${name}.${left}${result.said && `\n${asData(result.said, 1000)}`}`;
  const why = result ? `conflicts in ${fewOf(result.conflicts)}` : 'has no reviewed result';
  return `${name} ${why}, so it is built again here. Its branch ${lane?.branch} is kept.${left}`;
}

/** Makes the worktrees of the next wave, or merges the lanes that have ended. Returns a line for each. */
async function advanceLanes(workspace: Workspace): Promise<string[]> {
  const parent = workspace.facts().run()?.start.parent;
  if (parent) workspace.select(parent);
  const { run, step, need, facts } = requireStep(workspace);
  const repo = facts.workRepo();
  if (need.command !== 'pawl lanes' || !repo)
    throw new Refusal('No lanes are ready to be made or merged. `pawl next` says what is.');
  const lines: string[] = [];
  const open = openLanes(run);
  if (open.length === 0) for (const each of waveAt(run, step)) lines.push(await openLane(workspace, run, repo, each));
  for (const lane of open) {
    lines.push(await joinLane(workspace, run, lane));
    workspace.refresh();
  }
  return lines;
}

export const lanes: Command = {
  name: 'lanes',
  effect: 'runs',
  printsStep: true,
  usage: '',
  summary:
    'In a --parallel run: make the worktrees of the tasks that run side by side, or merge them once all have ended.',
  run: async ({ workspace }) => stepOutcome(workspace, { lead: await advanceLanes(workspace) }),
};
