import { resolve } from 'node:path';
import { type Decision, deny, reaction } from '../../../core/events/reaction';
import { type PlacedCommand, placedCommands } from '../../../core/events/shell-calls';
import { activeRun, type Facts } from '../../../core/run/facts';
import { keepsToBranch, type Run } from '../../../core/run/fold';
import { effectsOf } from '../../../lib/shell/effects';
import { pathWithin } from '../../../lib/text/paths';
import { shellWord } from '../../../lib/text/quote';

const COMMITS = new Set(['commit', 'merge', 'cherry-pick', 'revert', 'am']);
const PAWLS_OWN = /[\\/]\.pawl[\\/]runs[\\/].*(ledger\.jsonl|-review\.md)$/;

/** Whether a path lies in a checkout of the run's repository that is not the run's to change. */
function isElsewhere(path: string, run: Run, facts: Facts): boolean {
  const repo = facts.repoAt(path);
  if (!repo || repo.commonDir !== facts.repo?.commonDir || repo.root === run.root) return false;
  if (pathWithin(repo.root, facts.realPath(path))?.startsWith('.pawl/')) return false;
  // A playbook makes worktrees with git or the host's own tool, so any that is newer than the run is taken as its own.
  const mayBeOwn = run.start.source.kind !== 'plan' && repo.root !== repo.main;
  return !mayBeOwn || facts.checkout(repo).createdAt < Date.parse(run.start.at);
}

/** The branch that a command switches to, as a list of at most one. */
function switchesTo({ git: [verb, ...args] = [], folder }: PlacedCommand, facts: Facts): (string | undefined)[] {
  const names = args.filter((arg) => !arg.startsWith('-'));
  if (verb === 'switch') return [names[0]];
  if (verb !== 'checkout' || args.includes('--')) return [];
  const creates = args.some((arg) => /^-[bBcC]$/.test(arg));
  return creates || (names.length === 1 && !facts.exists(resolve(folder, names[0] ?? ''))) ? [names[0]] : [];
}

export const confine = reaction('record', ['before-edit', 'before-shell'], (event, facts) => {
  const run = activeRun(facts);
  const repo = run && facts.workRepo();
  if (!run || !repo) return undefined;
  const wrongPlace = deny(
    `This run's work belongs in ${run.root}${run.branch ? `, on ${run.branch}` : ''}. Do it there: \`cd ${shellWord(run.root)}\`. To leave the run, \`pawl pause\`.`,
  );
  function refusal(path: string, run: Run): Decision | undefined {
    if (PAWLS_OWN.test(path))
      return deny("Only Pawl writes a run's ledger and review briefs. `pawl next` says how to go on.");
    return isElsewhere(path, run, facts) ? wrongPlace : undefined;
  }
  if (event.kind === 'before-edit') return refusal(event.path, run);
  const { branch, operation } = facts.checkout(repo);
  const branches = [branch];
  for (const command of placedCommands(event.command, facts)) {
    const { git = [], folder } = command;
    const [refused] = effectsOf(command).files.flatMap(({ path }) => refusal(path, run) ?? []);
    if (refused) return refused;
    branches.push(...switchesTo(command, facts));
    if (!COMMITS.has(git[0] ?? '') || git.includes('--abort') || folder.includes('$')) continue;
    if (isElsewhere(folder, run, facts)) return wrongPlace;
    if (keepsToBranch(run) && !operation && facts.repoAt(folder)?.root === run.root && branches.at(-1) !== run.branch)
      return deny(
        `This run commits to ${run.branch}. Run \`git switch ${shellWord(run.branch ?? '')}\` first, or \`pawl resume --here\` to move the run.`,
      );
  }
  return undefined;
});
