import { resolve } from 'node:path';
import { type Decision, deny, reaction } from '../../../core/events/reaction';
import { type PlacedCommand, placedCommands } from '../../../core/events/shell-calls';
import { activeRun, type Facts } from '../../../core/run/facts';
import type { Run } from '../../../core/run/fold';
import { effectsOf } from '../../../lib/shell/effects';
import { pathWithin } from '../../../lib/text/paths';
import { shellWord } from '../../../lib/text/quote';

const COMMITS = new Set(['commit', 'merge', 'cherry-pick', 'revert', 'am']);

/** Whether a path lies in a checkout of the run's repository that is not the run's to change. */
function isElsewhere(path: string, run: Run, facts: Facts): boolean {
  const repo = facts.repoAt(path);
  if (!repo || repo.commonDir !== facts.repo?.commonDir || repo.root === run.root) return false;
  if (pathWithin(repo.root, facts.realPath(path))?.startsWith('.pawl/')) return false;
  // A playbook makes worktrees with git or the host's own tool, so any that is newer than the run is taken as its own.
  return (
    run.start.source.kind === 'plan' ||
    repo.root === repo.main ||
    facts.checkout(repo).createdAt < Date.parse(run.start.at)
  );
}

/** The branch that a commit would land on, after any switch earlier in the line. */
function branchAt(
  commands: readonly PlacedCommand[],
  index: number,
  now: string | undefined,
  facts: Facts,
): string | undefined {
  const switches = commands.slice(0, index).flatMap(({ git: [verb, ...args] = [], folder }) => {
    const names = args.filter((arg) => !arg.startsWith('-'));
    const creates = args.some((arg) => /^-[bBcC]$/.test(arg));
    return verb === 'switch' ||
      (verb === 'checkout' &&
        !args.includes('--') &&
        (creates || (names.length === 1 && !facts.exists(resolve(folder, names[0] ?? '')))))
      ? [names[0]]
      : [];
  });
  return switches.length > 0 ? switches.at(-1) : now;
}

export const confine = reaction('record', ['before-edit', 'before-shell'], (event, facts) => {
  const run = activeRun(facts);
  const repo = run && facts.workRepo();
  if (!run || !repo) return undefined;
  const wrongPlace = deny(
    `This run's work belongs in ${run.root}${run.branch ? `, on ${run.branch}` : ''}. Do it there: \`cd ${shellWord(run.root)}\`. To leave the run, \`pawl pause\`.`,
  );
  const refusal = (path: string): Decision | undefined =>
    /[\\/]\.pawl[\\/]runs[\\/].*(ledger\.jsonl|-review\.md)$/.test(path)
      ? deny("Only Pawl writes a run's ledger and review briefs. `pawl next` says how to go on.")
      : isElsewhere(path, run, facts)
        ? wrongPlace
        : undefined;
  if (event.kind === 'before-edit') return refusal(event.path);
  const commands = placedCommands(event.command, facts);
  const { branch, operation } = facts.checkout(repo);
  const boundToBranch =
    run.start.source.kind === 'plan' && !operation && (run.steps[0]?.key !== 'branch' || run.closed.has('branch'));
  for (const [index, command] of commands.entries()) {
    const { git, folder } = command;
    const [refused] = effectsOf(command).files.flatMap(({ path }) => refusal(path) ?? []);
    if (refused) return refused;
    if (!COMMITS.has(git?.[0] ?? '') || git?.includes('--abort') || folder.includes('$')) continue;
    if (isElsewhere(folder, run, facts)) return wrongPlace;
    if (
      boundToBranch &&
      facts.repoAt(folder)?.root === run.root &&
      branchAt(commands, index, branch, facts) !== run.branch
    ) {
      return deny(
        `This run commits to ${run.branch}. Run \`git switch ${shellWord(run.branch ?? '')}\` first, or \`pawl resume --here\` to move the run.`,
      );
    }
  }
  return undefined;
});
