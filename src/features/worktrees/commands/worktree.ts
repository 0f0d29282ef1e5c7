import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { markOf } from '../../../core/checks/check-record';
import type { Repo } from '../../../core/run/code';
import { activeRun, type Facts, openStep } from '../../../core/run/facts';
import type { Run } from '../../../core/run/fold';
import { compact } from '../../../lib/list';
import { fewOf } from '../../../lib/text/excerpt';
import { pathWithin } from '../../../lib/text/paths';
import { shellWord } from '../../../lib/text/quote';
import type { Command } from '../../../system/cli/command';
import { requireRepo, stepOutcome } from '../../../system/cli/run-access';
import { literal } from '../../../system/git/git';
import { hasBranch } from '../../../system/git/worktrees';
import { planPathspecs } from '../../../system/workspace/not-code';
import type { Workspace } from '../../../system/workspace/workspace';
import { type Checked, checkFolder } from '../../checks/io/run-checks';
import { addWorktree } from '../io/create';
import { carryDocuments } from '../io/documents';
import { collectingRunner, toolsToReach } from '../io/placement';
import { failedSetUp, noteByproducts, prepareWorktree, projectFolder } from '../io/prepare';

/** A few named failures in a suite that otherwise passes are the project's own, and no sign of a broken set-up. */
function fewFailures(checked: readonly Checked[]): string[] {
  const failing = checked.filter(({ ok }) => !ok).map(({ result }) => result);
  const areFew = failing.every(({ tests, failures }) => failures?.length && tests && tests.passed > tests.failed);
  return areFew ? failing.flatMap(({ failures = [] }) => failures) : [];
}

function baselineLine(failures: readonly string[], command: string | undefined): string {
  if (failures.length > 0)
    return `The baseline fails in ${fewOf(failures)}. Tell the user and go on: that counts as an old failure.`;
  return command ? `The baseline passes: \`${command}\`.` : 'There is no test command, so no baseline was run.';
}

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
  if (run?.branch && !own) return addWorktree(repo, run.branch, facts, { at: run.root });
  const linked = [own, repo].find((each) => each && each.root !== each.main);
  if (linked && (!named || named === facts.checkout(linked).branch)) return { made: linked, reused: true };
  return addWorktree(repo, named ?? freshBranch(repo, run), facts, { worker: 'main' });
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
  const working = facts.registry.features.flatMap(({ workingFiles = [] }) => workingFiles);
  const beside = kind === 'task-plan' ? working.map((file) => join(dirname(name), file)) : [];
  const own = kind === 'playbook' || isAbsolute(name) ? [] : [name, ...beside];
  return [...planPathspecs(facts.settings().planFolders), ...own.map(literal)];
}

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
    const from = projectFolder(facts, run);
    const setUp = await prepareWorktree(made, from, runtime.env);
    workspace.refresh();
    const { checked, ok, lines: results } = await checkFolder(workspace, { repo: made, from });
    noteByproducts(
      made,
      checked.flatMap(({ result }) => result.wrote ?? []),
    );
    const shown = (checked.find((each) => !each.ok) ?? checked.find(({ result }) => result.kind === 'test'))?.result;
    const baseline = shown && { command: shown.command, exit: shown.exit, tail: shown.tail };
    const { branch } = facts.checkout(made);
    if (run && move && run.root !== made.root) {
      const base = move === 'fresh' ? { base: markOf(workspace.facts().snapshot(made)) } : {};
      workspace.record([{ type: 'moved', root: made.root, ...(branch && { branch }), ...base }]);
    }
    const old = fewFailures(checked);
    const failed = !ok && old.length === 0;
    const folder = existsSync(join(made.root, from)) ? join(made.root, from) : made.root;
    const activate = ['.venv/bin/activate', 'venv/bin/activate'].find((path) => existsSync(join(folder, path)));
    const runner = !reused && pathWithin(made.main, made.root) && collectingRunner(facts, repo);
    const tool = made.root !== repo.root && toolsToReach(facts, made)?.enter;
    const stays = run && workspace.facts().run()?.root !== made.root;
    const behind = reused || stays ? [] : Object.keys(facts.snapshot(repo).dirty);
    const lines = compact([
      `${reused ? 'Reusing' : 'Made'} the worktree on ${branch ?? 'a detached head'}. Work there: \`cd ${shellWord(folder)}\``,
      tool &&
        `First call ${tool} with the path ${JSON.stringify(made.root)}. It lies outside the project, so that the project's test runner does not collect it.`,
      activate && `It has a Python environment of its own. Start commands there with \`. ${activate} &&\`.`,
      runner &&
        `Until it is removed, \`${runner}\` in the main checkout finds its tests too. Tell the user that a \`worktreeFolder\` outside the project avoids that.`,
      behind.length > 0 && `It lacks the uncommitted changes to ${fewOf(behind)}, which stay where they are.`,
      ...failedSetUp(setUp),
      failed
        ? `The baseline fails.\n${results.join('\n')}\nThat is before any work. Tell the user, and ask whether to fix it first or go on.`
        : baselineLine(old, baseline?.command),
      stays && !run.start.nests && `The open run stays in ${run.root}, where it has uncommitted work.`,
    ]);
    const json = { path: made.root, branch, reused, setUp, baseline: baseline ?? null };
    const outcome =
      run && !stays && !failed
        ? stepOutcome(workspace, { lead: lines, sameStep: openStep(facts)?.step.id ?? '' })
        : { json: {}, text: lines.join('\n') };
    // An agent is told to go on past a few old failures, so the rest of its chain must run.
    return { code: ok || (facts.session && !failed) ? 0 : 1, json: { ...outcome.json, ...json }, text: outcome.text };
  },
};
