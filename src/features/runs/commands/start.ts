import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { findPlaybook } from '../../../core/content/catalog';
import type { RunRecord } from '../../../core/ledger/schema';
import { allSources } from '../../../core/rules';
import type { Repo } from '../../../core/run/code';
import { activeRun, type Facts } from '../../../core/run/facts';
import { hasGate, type Run } from '../../../core/run/fold';
import { CLOSING_KEY } from '../../../core/run/gate';
import { requestOf } from '../../../core/run/request';
import type { Opening, StartRequest } from '../../../core/run/source';
import { asksForPlan, companionsOf } from '../../../core/run/step-document';
import { stepList } from '../../../core/run/view';
import { compact } from '../../../lib/list';
import { Refusal, UsageError } from '../../../lib/problem';
import { oneLine } from '../../../lib/text/excerpt';
import { pathWithin } from '../../../lib/text/paths';
import type { Call, Command, Outcome } from '../../../system/cli/command';
import { requireRepo, stepOutcome } from '../../../system/cli/run-access';
import { isFile } from '../../../system/files';
import { literal } from '../../../system/git/git';
import { realPath } from '../../../system/git/repo';
import { baseBranchOf } from '../../../system/git/worktrees';
import { createRun } from '../../../system/ledger/runs';
import { openWorkspace, type Workspace } from '../../../system/workspace/workspace';
import { runBase } from '../../changes/io/run-change';
import { checksAtStart } from '../../checks/io/probes';
import { agreedIn, approvedIn } from '../../consent/gates';
import { carryDocuments } from '../../worktrees/io/documents';

type Wanted = Omit<StartRequest, 'hasTests'>;

/** A shell with no session id can tell only which host a run belongs to. */
const isCallers = (run: Run, { session, host }: Facts): boolean =>
  session ? run.session === session : run.host === host.name;

/**
 * A session has one run at a time, unless that run's job is to start others, or its last step was this plan. Returns the
 * open run if the new steps are to become its own.
 */
function makeRoom(workspace: Workspace, { target, isFile, modes }: Wanted, mayGrow: boolean): Run | undefined {
  const same = activeRun(workspace.facts());
  const otherMode = same?.start.source.name === target && `${same.start.modes}` !== `${modes}`;
  if (otherMode && same.dispatches.length === 0 && workspace.facts().changedSince(same.start.base).length === 0) {
    const reason = 'Started again in another mode, before any work.';
    workspace.record([{ type: 'ended', state: 'abandoned', reason, tree: '' }]);
  }
  const current = activeRun(workspace.facts()) && workspace.facts().position()?.current;
  const wantsPlan = current?.unmet.some(asksForPlan);
  if (current && wantsPlan && isFile) workspace.record([{ type: 'named', step: current.step.key, path: target }]);
  if (current) workspace.settle();
  const facts = workspace.facts();
  const open = activeRun(facts);
  const twin = compact([open, ...facts.otherRuns()]).find(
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
    return undefined;
  const canGrow = open.start.source.kind === 'playbook' && open.start.source.name !== target && !wantsPlan;
  if (canGrow && mayGrow) return open;
  const grow = canGrow ? ' If this is the same work and it has turned out larger, add `--grow`.' : '';
  const missing = wantsPlan ? `${facts.position()?.current?.need.missing.join('\n')}\n` : '';
  throw new Refusal(
    `${missing}The run of ${open.start.source.name} is still open. Go on with \`pawl next\`, or \`pawl pause\` or \`pawl abandon\` it first.${grow}`,
  );
}

const MODES = {
  inline: 'Execute a plan without implementers. The checks and the final review stay.',
  parallel: 'Build neighbouring tasks with separate files side by side, each in its own worktree.',
  'two-reviewers': 'Give each task one reviewer for the spec and another for quality.',
  batch: 'Let tiny neighbouring tasks of one shape share a dispatch.',
};
const LISTED_STEPS = 40;

/** An uncommitted plan, with the spec beside it, follows into a worktree from the main checkout. */
function followedPlan(repo: Repo, given: string): string | undefined {
  const carry = (paths: readonly string[]) => carryDocuments(repo.main, repo, paths.map(literal));
  const inMain = resolve(repo.main, given);
  const inner = repo.root !== repo.main && isFile(inMain) && pathWithin(repo.main, inMain);
  if (!inner || carry([inner]).length === 0) return undefined;
  carry(companionsOf(inner).filter((path) => !existsSync(resolve(repo.root, path))));
  return resolve(repo.root, inner);
}

function wantedBy({ args: [given, ...goal], flag, workspace }: Call): Wanted {
  if (!given)
    throw new UsageError('Name a playbook or a plan: `pawl start bug-fix "GOAL"`. `pawl show playbooks` lists them.');
  const repo = requireRepo(workspace);
  if (flag('inline') && flag('parallel'))
    throw new UsageError('--parallel needs implementers, and --inline has none. Choose one.');
  const wanted = { goal: goal.join(' '), modes: Object.keys(MODES).filter(flag), root: repo.root };
  if (!/[./\\]/.test(given)) return { ...wanted, target: given, isFile: false };
  const path =
    [workspace.facts().cwd, repo.root].map((from) => resolve(from, given)).find(isFile) ?? followedPlan(repo, given);
  if (!path) throw new UsageError(`There is no file ${given}. Check the path, then \`pawl start\` again.`);
  return { ...wanted, target: pathWithin(repo.root, realPath(path)) ?? path, isFile: true };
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
  run(call) {
    const { args, flag, workspace: before } = call;
    const wanted = wantedBy(call);
    const [repo, modes] = [requireRepo(before), [...wanted.modes]];
    const playbook = wanted.isFile ? undefined : findPlaybook(before.facts().probe.catalog(), wanted.target);
    const isLarger = !playbook || playbook.steps.some((step) => hasGate(step, 'approval'));
    const growing = !playbook?.front.interrupts && makeRoom(before, wanted, isLarger || flag('grow'));
    const interrupted = playbook?.front.interrupts && activeRun(before.facts());

    const place = { ...before.place, runId: undefined, starting: { file: wanted.isFile ? wanted.target : '' } };
    const workspace = openWorkspace(place);
    const facts = workspace.facts();
    const checks = checksAtStart(facts, repo);
    const request = { ...wanted, hasTests: checks.test !== undefined };
    const source = allSources(facts.registry).find((each) => each.accepts(request, facts));
    if (!source) throw new UsageError(`${args[0]} is not a plan. \`pawl lint ${args[0]}\` says what it is.`);
    const { records = [], notes = [], ...opening } = source.open(request, facts);
    const { name } = opening.source;
    if (growing) {
      before.record([grownInto(growing, opening, modes), ...approvedIn(growing), ...records]);
      return firstOutcome(before, [`The run goes on as ${oneLine(name)}, with its change so far.`, ...notes]);
    }
    const withSteps = openWorkspace({ ...place, starting: { ...place.starting, steps: opening.steps } });
    const started: RunRecord = {
      type: 'started',
      ...opening,
      root: repo.root,
      base: runBase(withSteps.facts(), before.facts(), repo),
      host: facts.host.name,
      modes,
      byproducts: [...facts.notCode(repo).byproducts],
      branch: facts.checkout(repo).branch,
      baseBranch: baseBranchOf(repo) || undefined,
      session: facts.session || undefined,
      request: requestOf(before.facts()) || undefined,
    };
    const id = createRun(repo, name, [started, ...checks.records, ...agreedIn(before.facts().run()), ...records]);
    if (interrupted && isCallers(interrupted, facts))
      before.record([{ type: 'paused', note: `Paused for ${name}. Read \`pawl report --run ${id}\`.` }]);
    workspace.select(id);
    if (source.kind === 'playbook') workspace.recordInSession([{ type: 'read', name }]);
    return firstOutcome(workspace, [...notes, ...checks.lines]);
  },
};
