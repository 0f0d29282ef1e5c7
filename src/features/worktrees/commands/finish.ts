import { basename, isAbsolute, join } from 'node:path';
import { chosenChecks } from '../../../core/checks/project-checks';
import { progressFiles } from '../../../core/content/gsd';
import type { Repo } from '../../../core/run/code';
import { caveatLine } from '../../../core/run/ending';
import type { Facts } from '../../../core/run/facts';
import { entriesOf, isLive, type Run } from '../../../core/run/fold';
import { viewOf, viewText } from '../../../core/run/view';
import { Refusal, UsageError } from '../../../lib/problem';
import { asData, fewOf } from '../../../lib/text/excerpt';
import type { Command } from '../../../system/cli/command';
import { requireRepo } from '../../../system/cli/run-access';
import { untouched } from '../../../system/git/byproducts';
import { isAncestor } from '../../../system/git/changes';
import { askGit, literal } from '../../../system/git/git';
import { markAt } from '../../../system/git/history';
import { findRepo } from '../../../system/git/repo';
import { hasBranch, listWorktrees, mergeTarget, originOf, uncommittedPaths } from '../../../system/git/worktrees';
import { allRunIds, loadRun } from '../../../system/ledger/runs';
import { planPathspecs } from '../../../system/workspace/not-code';
import type { Workspace } from '../../../system/workspace/workspace';
import { uncommittedWork } from '../../changes/users-edits';
import { checkedLines, runChecks } from '../../checks/io/run-checks';
import { standingReviews } from '../../reviews/caveats';
import { commitDocuments } from '../io/documents';
import { choices, discard, type Finishing, merge, push, tidyUp } from '../io/finish';
import { toolsToReach } from '../io/placement';
import { projectFolder } from '../io/prepare';
import { checksFor } from '../io/test-merge';

const RECENT_RUNS = 50;
const CHOICES = ['merge', 'pr', 'keep', 'discard'] as const;

function checkoutOf(repo: Repo, branch: string): Repo {
  const root = listWorktrees(repo).find((worktree) => worktree.branch === branch && !worktree.prunable)?.root;
  const found = root === undefined ? undefined : findRepo(root);
  if (found) return found;
  throw new UsageError(`No checkout is on ${branch}. Run \`git switch ${branch}\`, then \`pawl finish\`.`);
}

/** The plan with its ticks, and the uncommitted documents that it names, go with the work. Other drafts do not. */
function commitPlan({ root }: Repo, plan: string, facts: Facts): string[] {
  const text = facts.read(join(root, plan)) ?? '';
  const own = progressFiles(plan);
  const loose = uncommittedPaths(root, [...own.map(literal), ...planPathspecs(facts.settings().planFolders)]);
  const refusal = commitDocuments(
    root,
    loose.filter((path) => own.includes(path) || text.includes(basename(path))),
    'docs: record the finished plan',
  );
  return refusal === undefined
    ? []
    : [`The plan keeps its ticks, but its commit was refused:\n${asData(refusal, 1000)}`];
}

/** From the last run on this branch, whichever session had it and however it ended. */
function failedReviews({ repo, branch, base }: Finishing, facts: Facts): string[] {
  const isOfBranch = (run: Run): boolean =>
    run.branch === branch ||
    run.verdicts.some(({ head }) => head && isAncestor(repo, head, 'HEAD') && !isAncestor(repo, head, base));
  for (const id of allRunIds(repo).slice(-RECENT_RUNS).toReversed()) {
    const run = loadRun(repo, id);
    if (run.root !== repo.root || !isOfBranch(run)) continue;
    return entriesOf(run, 'finished').some(({ choice }) => choice === 'merge')
      ? []
      : standingReviews(run, facts.ofRun(id));
  }
  return [];
}

/** The work's own changes that no commit holds. What the user had lying about stays where it is. */
function looseWork(repo: Repo, run: Run | undefined, facts: Facts): string[] {
  const { dirty, untracked } = facts.snapshot(repo);
  const strays = new Set(untouched(repo.root, originOf(repo)?.byproducts ?? []));
  const loose = run ? uncommittedWork(run, facts) : Object.keys(dirty);
  return loose.filter((path) => !(untracked.includes(path) && strays.has(path)));
}

async function requirePass(workspace: Workspace, finishing: Finishing): Promise<void> {
  const { repo } = finishing;
  const base = markAt(repo, askGit(repo.root, 'merge-base', 'HEAD', `refs/heads/${finishing.base}`) || 'HEAD');
  const checked = await runChecks(workspace, checksFor(workspace, finishing, repo, base), { repo, base });
  const failed = checked.filter(({ ok }) => !ok);
  if (failed.length > 0)
    throw new Refusal(
      `A check fails. Fix that, then \`pawl finish\` again.\n${failed.flatMap(checkedLines).join('\n')}`,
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
    'despite-review': 'For merge: the user has seen the failed review, and wants the merge all the same.',
  },
  async run({ args: [word, named], option, flag, workspace }) {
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

    const finishing: Finishing = {
      repo,
      branch,
      base,
      byproducts: facts.notCode(repo).byproducts,
      cwd: facts.cwd,
      leave: toolsToReach(facts, repo)?.leave,
      from: projectFolder(facts, run),
      chosen: run ? chosenChecks(run) : [],
      results: run ? entriesOf(run, 'check') : [],
      since: facts.checkout(repo).createdAt || (run ? Date.parse(run.start.at) : Date.now()),
    };
    if (choice === 'discard') return { json: { choice, branch }, text: discard(finishing, option('confirm')) };
    const { head } = facts.snapshot(repo);
    const loose = choice === 'keep' ? [] : looseWork(repo, run, facts);
    if (loose.length > 0) throw new Refusal(`Not committed: ${fewOf(loose)}. Commit that, then \`pawl finish\` again.`);
    const [reviews, caveats] = [failedReviews(finishing, facts), view?.caveats ?? []];
    if (reviews.length > 0 && choice === 'merge' && !flag('despite-review'))
      throw new Refusal(
        `Nothing was merged. ${reviews.join('\n')}\nFix that in a new run (\`pawl start bug-fix\`), or show it to the user. Only if they want the merge all the same: \`pawl finish merge --despite-review\`.`,
      );
    // A complete run has passed the suite on exactly this code, and a merge runs it on the result.
    if (view?.state !== 'complete' && choice !== 'merge' && choice !== 'keep') await requirePass(workspace, finishing);
    const told = [
      ...(view?.state === 'unverified' ? [`Tell the user that the run is unverified. ${view.missing.join(' ')}`] : []),
      ...[...caveats.map(caveatLine), ...reviews].map((line) => `Tell the user: ${line}`),
    ];
    const json = { branch, base, caveats, failedReviews: reviews };
    if (!choice) {
      const offered = CHOICES.slice(branch ? 0 : 1, 3);
      return {
        json: { choices: offered, ...json, state: view?.state },
        text: [...told, choices(finishing)].join('\n'),
      };
    }

    const plan =
      run?.start.source.kind === 'plan' && !isAbsolute(run.start.source.name) ? run.start.source.name : undefined;
    const refused = plan && choice !== 'keep' ? commitPlan(repo, plan, facts) : [];
    const tip = askGit(repo.root, 'rev-parse', 'HEAD');
    if (choice === 'merge' && facts.probe.change(markAt(repo, head), markAt(repo, tip), repo).files.length > 0)
      throw new Refusal(`${branch} got a new commit just now. Run \`pawl finish merge\` again.`);
    const { detail, lines = [] }: { detail: string; lines?: string[] } =
      choice === 'merge'
        ? await merge(workspace, finishing, tip)
        : { detail: choice === 'pr' ? push(finishing) : `Kept ${branch ?? 'the work'} in ${repo.root}.` };
    // Code that changed after the run ended must not come out of this as complete.
    const stale = run?.phase === 'complete' && view?.state === 'unverified';
    const lowered = stale
      ? [{ type: 'ended', state: 'unverified', reason: 'The code changed after its final review.', tree: '' } as const]
      : [];
    if (run) workspace.record([...lowered, { type: 'finished', choice, detail }]);
    const whole = choice === 'merge' ? `${detail} ${tidyUp(finishing, tip)}` : detail;
    return { json: { choice, ...json, detail: whole }, text: [...told, whole, ...lines, ...refused].join('\n') };
  },
};
