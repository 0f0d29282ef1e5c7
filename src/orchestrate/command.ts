import { resolve } from 'node:path';
import type { Call, Outcome } from '../cli/command';
import { requireRepo, requireStep } from '../cli/run-access';
import { isAncestor } from '../git/changes';
import { listWorktrees, uncommittedPaths } from '../git/worktrees';
import { findingsData, verdictFor } from '../pr/merge-rules';
import { patchBetween } from '../pr/patch';
import { recordVerdict } from '../pr/reported-verdict';
import { withNextStep } from '../pr/status';
import { patchVerdicts, verdictText } from '../pr/verdicts';
import { briefVerifier } from '../pr/verifier-brief';
import { Refusal, UsageError } from '../problem/errors';
import { activeRun } from '../run/facts';
import type { StepContext } from '../run/gate';
import { minutesIn } from '../text/duration';
import { fewOf, oneLine } from '../text/excerpt';
import { readText, replaceFile } from '../text/files';
import { didYouMean } from '../text/nearest';
import { shellWord } from '../text/quote';
import { addWorktree } from '../worktree/create';
import { auditText, auditUnits } from './audit';
import { briefDocument, FIELDS, gapsIn, onlyBrief, readBrief } from './brief';
import { briefedAgent, dispatchLine } from './prompts';
import { whyNotSent } from './spawn';
import { branchTips, unitRow, verdictAt } from './unit-state';
import { briefPathOf, coordinates, haltReason, standingOrders, type Unit, unitName, unitsOf } from './units';

type Action = (call: Call, context: StepContext) => Outcome;

function named({ args: [given = ''] }: Call, { run }: StepContext): Unit {
  const units = unitsOf(run);
  const unit = units.find(({ name }) => name === unitName(given));
  if (unit) return unit;
  throw new UsageError(
    `There is no unit "${oneLine(given)}".${didYouMean(
      given,
      units.map(({ name }) => name),
    )} \`pawl unit\` lists them.`,
  );
}

const rest = ({ args }: Call, from = 1): string => args.slice(from).join(' ').trim();

/** Writes the brief afresh, with whatever the last verifier found, and gives the dispatch. */
function handOut(
  { workspace }: Call,
  { run, facts }: StepContext,
  unit: Pick<Unit, 'name' | 'branch' | 'brief'>,
): Outcome {
  const { name, branch, brief } = unit;
  const repo = facts.workRepo() ?? requireRepo(workspace);
  const { root } = addWorktree(repo, branch, facts.settings()).made;
  const failed = verdictAt(patchVerdicts(run), branchTips(repo).get(branch)?.head);
  const where = [
    `Work only in \`${shellWord(root)}\`, and commit on ${branch}. Read its log first: an earlier owner may have begun. Install what the project needs there.`,
    ...(failed?.pass === false ? [`A verifier failed its last commit. Fix this:\n${findingsData(failed)}`] : []),
  ];
  const path = briefPathOf(run, name, facts);
  replaceFile(path, briefDocument(name, brief, where.join('\n\n')));
  const dispatch = briefedAgent('implementer', `unit ${name}`, path, run, facts);
  return { json: { name, branch, worktree: root, dispatch }, text: dispatchLine(dispatch, facts), verbatim: true };
}

function fileBrief(path: string | undefined, cwd: string): ReturnType<typeof readBrief> {
  const text = path === undefined ? '' : readText(resolve(cwd, path));
  if (text === undefined) throw new UsageError(`There is no file ${path}.`);
  return readBrief(text);
}

const add: Action = (call, context) => {
  const { run, step, facts } = context;
  const inFile = fileBrief(call.option('from'), facts.cwd);
  const name = unitName(call.args.join(' ') || (inFile.unit ?? ''));
  if (!name)
    throw new UsageError('Name the unit: `pawl unit add NAME --from BRIEF.md`. `pawl unit --help` lists its parts.');
  const known = unitsOf(run).find((unit) => unit.name === name);
  const refusal = known && whyNotSent(known);
  if (refusal) throw new Refusal(refusal);
  const given = FIELDS.flatMap((field) =>
    call.option(field) === undefined ? [] : [[field, call.options(field).join('\n').trim()]],
  );
  const brief = onlyBrief({ ...known?.brief, ...inFile, ...Object.fromEntries(given) });
  const gaps = gapsIn(brief);
  if (gaps.length > 0)
    throw new Refusal(`Not added. The brief lacks: ${gaps.join(', ')}. \`pawl unit --help\` names the options.`);
  const branch = call.option('branch') ?? inFile.branch ?? known?.branch ?? `unit/${name}`;
  const holder = unitsOf(run).find((unit) => unit.branch === branch && unit.name !== name && !unit.closed);
  if (holder || branch === run.branch)
    throw new Refusal(`${oneLine(branch)} already has a writer. Name another with \`--branch\`.`);
  const outcome = handOut(call, context, { name, branch, brief });
  const from = known?.from ?? facts.snapshot().head;
  call.workspace.record([
    { type: 'unit', step: step.key, name, branch, from, minutes: minutesIn(brief.time ?? '') ?? 0, brief },
  ]);
  return outcome;
};

const send: Action = (call, context) => {
  const unit = named(call, context);
  const refusal = whyNotSent(unit);
  if (refusal) throw new Refusal(refusal);
  return handOut(call, context, unit);
};

/** A unit's committed work and the verdict on it. There is no head where it has made no commit. */
function workOf({ workspace }: Call, { run, facts }: StepContext, { name, branch, from }: Unit) {
  const repo = facts.workRepo() ?? requireRepo(workspace);
  const tree = listWorktrees(repo).find((each) => each.branch === branch && !each.prunable);
  const tip = branchTips(repo).get(branch)?.head;
  const head = tip === from ? undefined : tip;
  const loose = tree && !head ? uncommittedPaths(tree.root) : [];
  if (loose.length > 0)
    throw new Refusal(
      `${name} has committed nothing, and left ${fewOf(loose)}. \`pawl unit send ${name}\` to have it finished.`,
    );
  if (!head) return {};
  const exact = verdictAt(patchVerdicts(run), head);
  if (exact) return { head, verdict: exact };
  const patch = patchBetween(repo, run.branch ?? 'HEAD', isAncestor(repo, head, 'HEAD') ? from : 'HEAD', head);
  return { head, patch, verdict: verdictFor(run, patch) };
}

const verify: Action = (call, context) => {
  const unit = named(call, context);
  const { name, brief, branch } = unit;
  const { patch, verdict } = workOf(call, context, unit);
  if (verdict) {
    const next = verdict.pass ? `\`pawl unit done ${name}\`` : `\`pawl unit send ${name}\``;
    return {
      code: verdict.pass ? 0 : 1,
      json: { name, pass: verdict.pass },
      text: `${name} has a verdict on this patch: ${verdictText(verdict)}. Next: ${next}.`,
    };
  }
  if (!patch)
    throw new Refusal(
      `There is no commit on ${branch} to verify. If the unit needed none, \`pawl unit done ${name}\`.`,
    );
  const subject = { name, verdictCommand: `pawl unit verdict ${name}`, claim: briefDocument(name, brief, '') };
  const dispatch = briefVerifier(call.workspace, context, subject, patch);
  return { json: { name, head: patch.head, dispatch }, text: dispatchLine(dispatch, context.facts), verbatim: true };
};

function close(
  { workspace }: Call,
  { step }: StepContext,
  { name, closed }: Unit,
  how: 'done' | 'dropped',
  note: string,
): Outcome {
  if (closed?.how === 'done') throw new Refusal(`${name} is done already. \`pawl unit\` lists the open ones.`);
  workspace.record([{ type: 'unit-closed', step: step.key, name, how, note }]);
  return { json: { name, state: how }, text: `${name} is ${how}.` };
}

const done: Action = (call, context) => {
  const unit = named(call, context);
  const { name, state, report } = unit;
  const { head, verdict } = workOf(call, context, unit);
  if (head && !verdict)
    throw new Refusal(`Nobody but its owner has passed ${head.slice(0, 7)}. Run \`pawl unit verify ${name}\`.`);
  if (verdict?.pass === false)
    throw new Refusal(`Its verifier failed this patch. \`pawl unit send ${name}\` hands out the findings.`);
  const delivered = context.facts.host.observesAgents
    ? report?.text && !/BLOCKED|NEEDS_CONTEXT/.test(report.status ?? '')
    : rest(call);
  if (!head && !delivered)
    throw new Refusal(
      `${name} is ${state}, with no commit and no result. Wait, \`pawl unit done ${name} "RESULT"\` once it has one, or \`pawl unit drop ${name} "REASON"\`.`,
    );
  return close(call, context, unit, 'done', rest(call) || (head ? `at ${head.slice(0, 7)}` : 'no commits'));
};

const drop: Action = (call, context) => {
  if (!rest(call)) throw new UsageError('Say why: `pawl unit drop NAME "REASON"`.');
  return close(call, context, named(call, context), 'dropped', rest(call));
};

const order: Action = (call, { run, step }) => {
  const [before, text] = [standingOrders(run), rest(call, 0)];
  const gone = call.options('remove').map(Number);
  if (gone.some((n) => before[n - 1] === undefined))
    throw new UsageError('`--remove` takes the number that `pawl unit order` shows.');
  const orders = [...new Set([...before.filter((_, n) => !gone.includes(n + 1)), ...(text ? [text] : [])])];
  if (text || gone.length > 0) call.workspace.record([{ type: 'orders', step: step.key, orders }]);
  const list = orders.map((each, n) => `${n + 1}. ${each}`).join('\n') || 'There are no standing orders.';
  return { json: { orders }, text: text ? `Standing orders: ${orders.length}.` : list, verbatim: true };
};

const halt: Action = (call, { step }) => {
  call.workspace.record([{ type: 'halted', step: step.key, reason: rest(call, 0) || 'Stop.' }]);
  return {
    json: { halted: true },
    text: 'Halted: no spawn, no merge, and no edit or command by an owner, until `pawl unit go`.',
  };
};

const go: Action = ({ workspace }, { step }) => {
  workspace.record([{ type: 'halted', step: step.key, reason: '' }]);
  return { json: { halted: false }, text: 'The halt is lifted.' };
};

const list: Action = ({ workspace }, { run, step, facts }) => {
  const [units, tips, verdicts] = [unitsOf(run), branchTips(requireRepo(workspace)), patchVerdicts(run)];
  const rows = units.map((unit) => unitRow(unit, tips.get(unit.branch)?.head, verdicts));
  const flagged = auditUnits(run, units, facts.now, ({ branch, from }) =>
    tips.get(branch)?.head === from ? 0 : (tips.get(branch)?.at ?? 0),
  );
  if (flagged.length > 0) workspace.record([{ type: 'audited', step: step.key, flagged }]);
  const live = rows.filter(({ state, next }) => next || state === 'running');
  const lines = [
    `Units: ${units.filter(({ state }) => state === 'done').length} done and ${units.filter(({ state }) => state === 'dropped').length} dropped, of ${units.length}.${haltReason(run) && ' The run is halted.'}`,
    ...live.map(({ name, state, status, owner, verdict, next }) =>
      [`${name}: ${state}`, status, owner, verdict, next].filter(Boolean).join(' · '),
    ),
    ...(flagged.length > 0 ? [auditText(flagged)] : []),
  ];
  return {
    json: { units: rows, flagged, orders: standingOrders(run), halted: haltReason(run) !== '' },
    text: lines.join('\n'),
  };
};

const verdict: Action = (call, context) => recordVerdict(call.workspace, named(call, context).name, call.args.slice(1));

const ACTIONS = { list, audit: list, add, send, verify, verdict, done, drop, order, halt, go };

export function unit(call: Call): Promise<Outcome> {
  const {
    workspace,
    args: [given = 'list', ...args],
  } = call;
  const action = Object.entries(ACTIONS).find(([name]) => name === given)?.[1];
  if (!action)
    throw new UsageError(
      `\`pawl unit\` has no action ${oneLine(given)}.${didYouMean(given, Object.keys(ACTIONS))} See \`pawl unit --help\`.`,
    );
  const run = activeRun(workspace.facts());
  if (!run || !coordinates(run))
    throw new Refusal('Units belong to a run that coordinates. `pawl start orchestrate "GOAL"` opens one.');
  return withNextStep(workspace, () => action({ ...call, args }, requireStep(workspace)));
}
