import { basename, isAbsolute, join } from 'node:path';
import { chosenChecks } from '../../../core/checks/project-checks';
import { projectTest } from '../../../core/checks/test-command';
import type { Repo } from '../../../core/run/code';
import type { Facts } from '../../../core/run/facts';
import { entriesOf, isLive } from '../../../core/run/fold';
import { viewOf, viewText } from '../../../core/run/view';
import { Refusal, UsageError } from '../../../lib/problem/errors';
import { asData, fewOf } from '../../../lib/text/excerpt';
import type { Command } from '../../../system/cli/command';
import { requireRepo } from '../../../system/cli/run-access';
import { untouched } from '../../../system/git/byproducts';
import { findRepo } from '../../../system/git/repo';
import { hasBranch, listWorktrees, mergeTarget, originOf, uncommittedPaths } from '../../../system/git/worktrees';
import { planPathspecs } from '../../../system/workspace/not-code';
import type { Workspace } from '../../../system/workspace/workspace';
import { commitDocuments } from '../io/create';
import { choices, discard, type Finishing, merge, push } from '../io/finish';
import { runIn } from '../io/prepare';

const CHOICES = ['merge', 'pr', 'keep', 'discard'] as const;

function checkoutOf(repo: Repo, branch: string): Repo {
  const root = listWorktrees(repo).find((worktree) => worktree.branch === branch && !worktree.prunable)?.root;
  const found = root === undefined ? undefined : findRepo(root);
  if (found) return found;
  throw new UsageError(`No checkout is on ${branch}. Run \`git switch ${branch}\`, then \`pawl finish\`.`);
}

/** The plan with its ticks, and the uncommitted documents that it names, go with the work. Other drafts do not. */
function commitPlan({ root }: Repo, plan: string, facts: Facts): void {
  const text = facts.read(join(root, plan)) ?? '';
  const loose = uncommittedPaths(root, [`:(literal)${plan}`, ...planPathspecs(facts.settings().planFolders)]);
  commitDocuments(
    root,
    loose.filter((path) => path === plan || text.includes(basename(path))),
    'docs: record the finished plan',
  );
}

/** The run whose work is being finished. One that was abandoned or merged earlier has no say. */
function endedRun(workspace: Workspace) {
  workspace.settle();
  const facts = workspace.facts();
  const run = facts.run();
  const view = viewOf(facts.position(), facts);
  if (run?.phase === 'open') {
    throw new Refusal(
      `The run is not complete. Go on with it, or \`pawl abandon\` it.\n${viewText(view, facts, false)}`,
    );
  }
  const repo = facts.workRepo();
  const merged = run && entriesOf(run, 'finished').some(({ choice }) => choice === 'merge');
  const sameBranch = repo && (run?.start.source.kind !== 'plan' || facts.checkout(repo).branch === run.branch);
  return run && repo && !merged && sameBranch && (run.phase === 'complete' || run.phase === 'unverified')
    ? { run, repo, view }
    : undefined;
}

export const finish: Command = {
  name: 'finish',
  effect: 'runs',
  usage: '[merge|pr|keep|discard] [BRANCH]',
  summary:
    "Finish a branch as the user chooses. The full suite comes first, and a merge's result is tested before anything is removed.",
  options: {
    'into BRANCH': 'The base branch, where it is not the one that the work began on.',
    'confirm BRANCH': 'For discard: the name that the user typed.',
  },
  async run({ args: [word, named], option, runtime, workspace }) {
    const choice = CHOICES.find((each) => each === word);
    if (word && !choice) throw new UsageError(`${word} is not a choice. \`pawl finish\` lists them.`);
    const here = named ? checkoutOf(requireRepo(workspace), named) : requireRepo(workspace);
    const ended = endedRun(workspace);
    // From the main checkout, the run's worktree is meant, unless another branch is named.
    const meant = ended && (ended.repo.root === here.root || (!named && here.root === here.main));
    const { run, repo = here, view } = meant ? ended : {};
    const facts = workspace.facts();
    const { branch, operation } = facts.checkout(repo);
    const unfinished = [facts.run(), ...facts.otherRuns()].find(
      (each) => each && isLive(each) && each.root === repo.root && (each.branch ?? branch) === branch,
    );
    if (unfinished) {
      const ways = `\`pawl resume --run ${unfinished.id}\`, or \`pawl abandon --run ${unfinished.id}\``;
      throw new Refusal(`The run of ${unfinished.start.source.name} on this branch is not complete: ${ways}.`);
    }
    if (operation)
      throw new Refusal(
        `A ${operation} is in progress. Finish it or run \`git ${operation} --abort\`, then \`pawl finish\` again.`,
      );
    const base = option('into') ?? mergeTarget(repo, run?.start);
    if (!base || !hasBranch(repo, base))
      throw new UsageError(
        `There is no base branch${base ? ` ${base}` : ''}. Name one: \`pawl finish --into BRANCH\`.`,
      );
    if (branch === base)
      return {
        json: { choices: [], branch, base },
        text: `The work is already on ${base}. There is nothing to finish.`,
      };

    const command =
      (run && chosenChecks(run).find(({ kind }) => kind === 'test')?.key) ??
      projectTest(facts, repo.root)?.check.command;
    const test = async () => (command === undefined ? undefined : runIn(repo.root, command, runtime.env));
    const finishing: Finishing = { repo, branch, base, test, byproducts: facts.notCode(repo).byproducts };
    if (choice === 'discard') return { json: { choice, branch }, text: discard(finishing, option('confirm')) };
    const { dirty, untracked } = facts.snapshot(repo);
    const strays = new Set([
      ...Object.keys(run?.start.base.dirty ?? {}),
      ...untouched(repo.root, originOf(repo)?.byproducts ?? []),
    ]);
    const loose = Object.keys(dirty).filter((path) => !(untracked.includes(path) && strays.has(path)));
    if (loose.length > 0 && choice !== 'keep')
      throw new Refusal(`Not committed: ${fewOf(loose)}. Commit that, then \`pawl finish\` again.`);
    // A complete run has passed the suite on exactly this code, and a merge runs it on the result.
    const suite = view?.state === 'complete' || choice === 'merge' || choice === 'keep' ? undefined : await test();
    if (suite && suite.exit !== 0)
      throw new Refusal(
        `\`${suite.command}\` fails. Fix that, then \`pawl finish\` again.\n${asData(suite.tail, 600)}`,
      );
    const caveat =
      view?.state === 'unverified' ? [`Tell the user that the run is unverified. ${view.missing.join(' ')}`] : [];
    if (!choice) {
      const offered = CHOICES.slice(branch ? 0 : 1, 3);
      return {
        json: { choices: offered, branch, base, state: view?.state },
        text: [...caveat, choices(finishing)].join('\n'),
      };
    }

    const plan =
      run?.start.source.kind === 'plan' && !isAbsolute(run.start.source.name) ? run.start.source.name : undefined;
    if (plan && choice !== 'keep') commitPlan(repo, plan, facts);
    const detail =
      choice === 'merge'
        ? await merge(finishing)
        : choice === 'pr'
          ? push(finishing)
          : `Kept ${branch ?? 'the work'} in ${repo.root}.`;
    // Code that changed after the run ended must not come out of this as complete.
    const stale = run?.phase === 'complete' && view?.state === 'unverified';
    const lowered = stale
      ? [{ type: 'ended', state: 'unverified', reason: 'The code changed after its final review.', tree: '' } as const]
      : [];
    if (run) workspace.record([...lowered, { type: 'finished', choice, detail }]);
    return { json: { choice, branch, base, detail }, text: [...caveat, detail].join('\n') };
  },
};
