import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { findPlaybook } from '../../../core/content/catalog';
import type { RunRecord } from '../../../core/ledger/schema';
import { allSources } from '../../../core/rules';
import { CLOSING_KEY } from '../../../core/run/closing-step';
import type { Repo } from '../../../core/run/code';
import { activeRun } from '../../../core/run/facts';
import type { Run } from '../../../core/run/fold';
import { requestOf } from '../../../core/run/request';
import type { Opening } from '../../../core/run/source';
import { companionsOf } from '../../../core/run/step-document';
import { hasGate } from '../../../core/run/steps';
import { stepList } from '../../../core/run/view';
import { UsageError } from '../../../lib/problem/errors';
import { oneLine } from '../../../lib/text/excerpt';
import { pathWithin } from '../../../lib/text/paths';
import type { Command, Outcome } from '../../../system/cli/command';
import { requireRepo, stepOutcome } from '../../../system/cli/run-access';
import { isFile } from '../../../system/files';
import { realPath } from '../../../system/git/repo';
import { baseBranchOf } from '../../../system/git/worktrees';
import { createRun } from '../../../system/ledger/runs';
import { openWorkspace, type Workspace } from '../../../system/workspace/workspace';
import { runBase } from '../../changes/io/run-base';
import { checksAtStart } from '../../checks/io/at-start';
import { agreedIn, approvedIn } from '../../consent/agreed';
import { carryDocuments } from '../../worktrees/io/documents';
import { isCallers, makeRoom } from './make-room';

const MODES = {
  inline: 'Execute a plan without implementers. The checks and the final review stay.',
  parallel: 'Build neighbouring tasks with separate files side by side, each in its own worktree.',
  'two-reviewers': 'Give each task one reviewer for the spec and another for quality.',
  batch: 'Let tiny neighbouring tasks of one shape share a dispatch.',
};
const LISTED_STEPS = 40;

/** An uncommitted plan, with the spec beside it, follows into a worktree from the main checkout. */
function followedPlan(repo: Repo, given: string): string | undefined {
  const inner =
    repo.root !== repo.main && isFile(resolve(repo.main, given))
      ? pathWithin(repo.main, resolve(repo.main, given))
      : undefined;
  if (!inner || carryDocuments(repo.main, repo, [`:(literal)${inner}`]).length === 0) return undefined;
  const absent = companionsOf(inner).filter((path) => !existsSync(resolve(repo.root, path)));
  carryDocuments(
    repo.main,
    repo,
    absent.map((path) => `:(literal)${path}`),
  );
  return resolve(repo.root, inner);
}

function grownInto(run: Run, { steps, goal, ...opening }: Opening, modes: string[]): RunRecord {
  // Records refer to a step by its key, and two playbooks may both have a `design`.
  const taken = new Set([...run.closed.keys(), ...run.steps.map(({ key }) => key)]);
  const renamed = steps.map((step) =>
    taken.has(step.key) && step.key !== CLOSING_KEY ? { ...step, key: `${step.key}@${run.length}` } : step,
  );
  return { type: 'grown', ...opening, goal: goal || run.start.goal, steps: renamed, modes };
}

function firstOutcome(workspace: Workspace, notes: readonly string[]): Outcome {
  const shown = (workspace.facts().run()?.steps ?? []).filter(({ whenChanged }) => !whenChanged);
  const list = shown.slice(0, LISTED_STEPS).map(({ title }, n) => `${n + 1}. ${oneLine(title, 80)}`);
  const more = shown.length > LISTED_STEPS ? [`and ${shown.length - LISTED_STEPS} more: \`pawl status\``] : [];
  const outcome = stepOutcome(workspace, { lead: [...notes, ...list, ...more, ''] });
  const run = workspace.facts().run();
  return { ...outcome, json: { ...outcome.json, steps: run ? stepList(run) : [], notes } };
}

export const start: Command = {
  name: 'start',
  effect: 'moves',
  printsStep: true,
  usage: 'PLAYBOOK|FILE [GOAL]',
  summary: 'Open a run from a playbook, a plan or a task plan, and print its steps.',
  options: {
    ...MODES,
    grow: 'Carry the open run on under these steps, with its change so far. A plan or a design does so by itself.',
  },
  run({ args: [given, ...goal], flag, workspace: before }) {
    if (!given)
      throw new UsageError('Name a playbook or a plan: `pawl start bug-fix "GOAL"`. `pawl show playbooks` lists them.');
    const repo = requireRepo(before);
    const path =
      [before.facts().cwd, repo.root].map((from) => resolve(from, given)).find(isFile) ?? followedPlan(repo, given);
    const named = /[./\\]/.test(given);
    if (named && !path) throw new UsageError(`There is no file ${given}. Check the path, then \`pawl start\` again.`);
    const target = named && path ? (pathWithin(repo.root, realPath(path)) ?? path) : given;
    const playbook = named ? undefined : findPlaybook(before.facts().probe.catalog(), target);
    const interrupts = playbook?.front.interrupts;
    const isLarger = !playbook || playbook.steps.some((step) => hasGate(step, 'approval'));
    const modes = Object.keys(MODES).filter(flag);
    const growing = interrupts
      ? undefined
      : makeRoom(before, { target, isFile: named, modes }, isLarger || flag('grow'));
    const open = interrupts ? activeRun(before.facts()) : undefined;

    const place = { ...before.place, runId: undefined, starting: { file: named ? target : '' } };
    const workspace = openWorkspace(place);
    const facts = workspace.facts();
    if (flag('inline') && flag('parallel'))
      throw new UsageError('--parallel needs implementers, and --inline has none. Choose one.');
    const checks = checksAtStart(facts, repo);
    const request = {
      target,
      isFile: named,
      goal: goal.join(' '),
      modes,
      root: repo.root,
      hasTests: checks.test !== undefined,
    };
    const source = allSources(facts.registry).find((each) => each.accepts(request, facts));
    if (!source) throw new UsageError(`${given} is not a plan. \`pawl lint ${given}\` says what it is.`);
    const { records = [], notes = [], ...opening } = source.open(request, facts);
    if (growing) {
      before.record([grownInto(growing, opening, modes), ...approvedIn(growing), ...records]);
      return firstOutcome(before, [
        `The run goes on as ${oneLine(opening.source.name)}, with its change so far.`,
        ...notes,
      ]);
    }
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
      ...(facts.session && { session: facts.session }),
      ...(userWords && { request: userWords }),
    };
    const id = createRun(repo, opening.source.name, [
      started,
      ...checks.records,
      ...agreedIn(before.facts().run()),
      ...records,
    ]);
    if (open && isCallers(open, facts))
      before.record([{ type: 'paused', note: `Paused for ${opening.source.name}. Read \`pawl report --run ${id}\`.` }]);
    workspace.select(id);
    if (source.kind === 'playbook') workspace.recordInSession([{ type: 'read', name: opening.source.name }]);
    return firstOutcome(workspace, [...notes, ...checks.lines]);
  },
};
