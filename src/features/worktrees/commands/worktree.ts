import { basename, isAbsolute } from 'node:path';
import { markOf } from '../../../core/checks/check-record';
import { projectTest } from '../../../core/checks/test-command';
import type { Repo } from '../../../core/run/code';
import { activeRun, type Facts } from '../../../core/run/facts';
import type { Run } from '../../../core/run/fold';
import { asData } from '../../../lib/text/excerpt';
import { shellWord } from '../../../lib/text/quote';
import type { Command } from '../../../system/cli/command';
import { requireRepo, stepOutcome } from '../../../system/cli/run-access';
import { hasBranch } from '../../../system/git/worktrees';
import { planPathspecs } from '../../../system/workspace/not-code';
import type { Workspace } from '../../../system/workspace/workspace';
import { besidePlan, PLANNING_FILES } from '../../task-plans/task-plan';
import { addWorktree, carryDocuments } from '../io/create';
import { prepareWorktree, type Ran } from '../io/prepare';

/** Named after the run's plan or playbook, and never a branch that holds other work. */
function freshBranch(repo: Repo, run: Run | undefined): string {
  const stem = basename(run?.start.source.name ?? 'work', '.md')
    .replace(/^\d{4}-\d\d-\d\d-/, '')
    .replace(/[^\p{L}\p{N}]+/gu, '-');
  let name = `pawl-${stem}`;
  for (let n = 2; hasBranch(repo, name); n++) name = `pawl-${stem}-${n}`;
  return name;
}

function choose(workspace: Workspace, repo: Repo, named: string | undefined): { made: Repo; reused: boolean } {
  const facts = workspace.facts();
  const run = activeRun(facts);
  const own = run && facts.workRepo();
  if (run?.branch && !own) return addWorktree(repo, run.branch, facts.settings(), run.root);
  const linked = [own, repo].find((each) => each && each.root !== each.main);
  if (linked && (!named || named === facts.checkout(linked).branch)) return { made: linked, reused: true };
  return addWorktree(repo, named ?? freshBranch(repo, run), facts.settings());
}

/** The run follows, unless it has uncommitted work that would be left behind, or hands out worktrees to others. */
function mayMove(workspace: Workspace, run: Run): 'fresh' | 'begun' | undefined {
  const facts = workspace.facts();
  if (run.start.nests || !facts.workRepo()) return undefined;
  const changed = facts.changedSince(run.start.base);
  if (changed.length === 0) return 'fresh';
  return changed.some((path) => path in facts.snapshot().dirty) ? undefined : 'begun';
}

/** Plans and specs, and the run's own file with the planning files beside it. */
function documentsOf(facts: Facts, run: Run | undefined): string[] {
  const { kind = 'playbook', name = '' } = run?.start.source ?? {};
  const own =
    kind === 'playbook' || isAbsolute(name)
      ? []
      : [name, ...(kind === 'task-plan' ? PLANNING_FILES.map((file) => besidePlan(name, file)) : [])];
  return [...planPathspecs(facts.settings().planFolders), ...own.map((path) => `:(literal)${path}`)];
}

const failure = (what: string, { command, exit, tail }: Ran): string =>
  `${what} fails (\`${command}\`, exit ${exit}).\n${asData(tail, 600)}`;

export const worktree: Command = {
  name: 'worktree',
  effect: 'runs',
  printsStep: true,
  usage: '[BRANCH]',
  summary:
    'Reuse or create an isolated worktree, set it up and run the baseline tests. Uncommitted plans and the open run follow.',
  async run({ args: [named], runtime, workspace }) {
    const repo = requireRepo(workspace);
    const facts = workspace.facts();
    const run = activeRun(facts);
    const move = run && mayMove(workspace, run);
    const { made, reused } = choose(workspace, repo, named);
    if (!reused) carryDocuments(repo.root, made, documentsOf(facts, run));
    const { setUp, baseline } = await prepareWorktree(made, runtime.env, projectTest(facts, made.root)?.check.command);

    workspace.refresh();
    const { branch } = facts.checkout(made);
    if (run && move && run.root !== made.root) {
      const base = move === 'fresh' ? { base: markOf(workspace.facts().snapshot(made)) } : {};
      workspace.record([{ type: 'moved', root: made.root, ...(branch && { branch }), ...base }]);
    }
    const failed = baseline !== undefined && baseline.exit !== 0;
    const stays = run && workspace.facts().run()?.root !== made.root;
    const lines = [
      `${reused ? 'Reusing' : 'Made'} the worktree on ${branch ?? 'a detached head'}. Work there: \`cd ${shellWord(made.root)}\``,
      ...setUp.filter(({ exit }) => exit !== 0).map((ran) => failure('The set-up', ran)),
      ...(failed
        ? [
            failure('The baseline', baseline),
            'That is before any work. Tell the user, and ask whether to fix it first or go on.',
          ]
        : [
            baseline
              ? `The baseline passes: \`${baseline.command}\`.`
              : 'There is no test command, so no baseline was run.',
          ]),
      ...(stays && !run.start.nests ? [`The open run stays in ${run.root}, where it has uncommitted work.`] : []),
    ];
    const json = { path: made.root, branch, reused, setUp, baseline: baseline ?? null };
    const outcome =
      run && !stays && !failed ? stepOutcome(workspace, { lead: lines }) : { json: {}, text: lines.join('\n') };
    return { code: failed ? 1 : 0, json: { ...outcome.json, ...json }, text: outcome.text };
  },
};
