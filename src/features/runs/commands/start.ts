import { resolve } from 'node:path';
import { projectTest } from '../../../core/checks/test-command';
import { findPlaybook } from '../../../core/content/catalog';
import type { RunRecord } from '../../../core/ledger/schema';
import { allSources } from '../../../core/rules';
import type { Repo } from '../../../core/run/code';
import { activeRun, type Facts } from '../../../core/run/facts';
import type { Run } from '../../../core/run/fold';
import { requestOf } from '../../../core/run/request';
import type { StartRequest } from '../../../core/run/source';
import { artifactKind } from '../../../core/run/step-document';
import { stepList } from '../../../core/run/view';
import { Refusal, UsageError } from '../../../lib/problem/errors';
import { oneLine } from '../../../lib/text/excerpt';
import { pathWithin } from '../../../lib/text/paths';
import type { Command } from '../../../system/cli/command';
import { requireRepo, stepOutcome } from '../../../system/cli/run-access';
import { isFile } from '../../../system/files';
import { realPath } from '../../../system/git/repo';
import { baseBranchOf } from '../../../system/git/worktrees';
import { createRun } from '../../../system/ledger/runs';
import { openWorkspace, type Workspace } from '../../../system/workspace/workspace';
import { runBase } from '../../changes/io/run-base';
import { carryDocuments } from '../../worktrees/io/create';

const MODES = {
  inline: 'Execute a plan without implementers. The checks and the final review stay.',
  parallel: 'Build neighbouring tasks with separate files side by side, each in its own worktree.',
  'two-reviewers': 'Give each task one reviewer for the spec and another for quality.',
  batch: 'Let tiny neighbouring tasks of one shape share a dispatch.',
};
const LISTED_STEPS = 40;

/** An uncommitted plan follows into a worktree from the main checkout. */
function followedPlan(repo: Repo, given: string): string | undefined {
  const inner =
    repo.root !== repo.main && isFile(resolve(repo.main, given))
      ? pathWithin(repo.main, resolve(repo.main, given))
      : undefined;
  return inner && carryDocuments(repo.main, repo, [`:(literal)${inner}`]).length > 0
    ? resolve(repo.root, inner)
    : undefined;
}

/** A shell with no session id can tell only which host a run belongs to. */
const isCallers = (run: Run, { session, host }: Facts): boolean =>
  session ? run.session === session : run.host === host.name;

/** A session has one run at a time, unless that run's job is to start others, or its last step was this plan. */
function makeRoom(
  workspace: Workspace,
  { target, isFile, modes }: Pick<StartRequest, 'target' | 'isFile' | 'modes'>,
): void {
  const same = activeRun(workspace.facts());
  if (
    same?.start.source.name === target &&
    `${same.start.modes}` !== `${modes}` &&
    same.dispatches.length === 0 &&
    workspace.facts().changedSince(same.start.base).length === 0
  ) {
    workspace.record([
      { type: 'ended', state: 'abandoned', reason: 'Started again in another mode, before any work.', tree: '' },
    ]);
  }
  const current = activeRun(workspace.facts()) && workspace.facts().position()?.current;
  const wantsPlan = current?.unmet.some((gate) => gate.name === 'artifact' && artifactKind(gate) === 'plan');
  if (current && wantsPlan && isFile) workspace.record([{ type: 'named', step: current.step.key, path: target }]);
  if (current) workspace.settle();
  const facts = workspace.facts();
  const open = activeRun(facts);
  const twin = [...(open ? [open] : []), ...facts.otherRuns()].find(
    ({ start, root }) => isFile && start.source.name === target && root === facts.repo?.root,
  );
  if (twin) {
    const next = twin === open ? '`pawl next`' : `\`pawl resume --run ${twin.id}\``;
    throw new Refusal(
      `${target} already has an open run. Go on with ${next}, or end it with \`pawl abandon --run ${twin.id}\`.`,
    );
  }
  // At a terminal, a run that belongs to an editor session is no obstacle.
  if (!open || !isCallers(open, facts) || open.start.nests || (open.root !== facts.repo?.root && !facts.session))
    return;
  const missing = wantsPlan ? `${facts.position()?.current?.need.missing.join('\n')}\n` : '';
  throw new Refusal(
    `${missing}The run of ${open.start.source.name} is still open. Go on with \`pawl next\`, or \`pawl pause\` or \`pawl abandon\` it first.`,
  );
}

export const start: Command = {
  name: 'start',
  effect: 'moves',
  printsStep: true,
  usage: 'PLAYBOOK|FILE [GOAL]',
  summary: 'Open a run from a playbook, a plan or a task plan, and print its steps.',
  options: MODES,
  run({ args: [given, ...goal], flag, workspace: before }) {
    if (!given)
      throw new UsageError('Name a playbook or a plan: `pawl start bug-fix "GOAL"`. `pawl show playbooks` lists them.');
    const repo = requireRepo(before);
    const path =
      [before.facts().cwd, repo.root].map((from) => resolve(from, given)).find(isFile) ?? followedPlan(repo, given);
    const named = /[./\\]/.test(given);
    if (named && !path) throw new UsageError(`There is no file ${given}. Check the path, then \`pawl start\` again.`);
    const target = named && path ? (pathWithin(repo.root, realPath(path)) ?? path) : given;
    const interrupts = !named && findPlaybook(before.facts().probe.catalog(), target).front.interrupts;
    const modes = Object.keys(MODES).filter(flag);
    if (!interrupts) makeRoom(before, { target, isFile: named, modes });
    const open = interrupts ? activeRun(before.facts()) : undefined;

    const place = { ...before.place, runId: undefined, starting: { file: named ? target : '' } };
    const workspace = openWorkspace(place);
    const facts = workspace.facts();
    if (flag('inline') && flag('parallel'))
      throw new UsageError('--parallel needs implementers, and --inline has none. Choose one.');
    const test = projectTest(facts, repo.root);
    const request = { target, isFile: named, goal: goal.join(' '), modes, root: repo.root, test };
    const source = allSources(facts.registry).find((each) => each.accepts(request, facts));
    if (!source) throw new UsageError(`${given} is not a plan. \`pawl lint ${given}\` says what it is.`);
    const { records = [], notes = [], ...opening } = source.open(request, facts);
    const withSteps = openWorkspace({ ...place, starting: { ...place.starting, steps: opening.steps } });
    const base = runBase(withSteps.facts(), before.facts(), repo);
    const baseBranch = baseBranchOf(repo);
    const { branch } = facts.checkout(repo);
    const userWords = requestOf(before.facts());
    const started: RunRecord = {
      type: 'started',
      ...opening,
      root: repo.root,
      base,
      host: facts.host.name,
      modes,
      byproducts: [...facts.notCode(repo).byproducts],
      ...(branch && { branch }),
      ...(baseBranch && { baseBranch }),
      ...(test && { test }),
      ...(facts.session && { session: facts.session }),
      ...(userWords && { request: userWords }),
    };
    const id = createRun(repo, opening.source.name, [started, ...records]);
    if (open && isCallers(open, facts))
      before.record([{ type: 'paused', note: `Paused for ${opening.source.name}. Read \`pawl report --run ${id}\`.` }]);
    workspace.select(id);
    if (source.kind === 'playbook') workspace.recordInSession([{ type: 'read', name: opening.source.name }]);

    const shown = opening.steps.filter(({ whenChanged }) => !whenChanged);
    const list = shown.slice(0, LISTED_STEPS).map(({ title }, n) => `${n + 1}. ${oneLine(title, 80)}`);
    const more = shown.length > LISTED_STEPS ? [`and ${shown.length - LISTED_STEPS} more: \`pawl status\``] : [];
    const outcome = stepOutcome(workspace, { lead: [...notes, ...list, ...more, ''] });
    const run = workspace.facts().run();
    return { ...outcome, json: { ...outcome.json, steps: run ? stepList(run) : [], notes } };
  },
};
