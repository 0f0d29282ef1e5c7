import { activeRun } from '../../../core/run/facts';
import { compact, unique } from '../../../lib/list';
import { Refusal, UsageError } from '../../../lib/problem';
import { oneLine } from '../../../lib/text/excerpt';
import { didYouMean } from '../../../lib/text/nearest';
import type { Call, Command, Outcome } from '../../../system/cli/command';
import { requireRepo, requireStep } from '../../../system/cli/run-access';
import { withNextStep } from '../../pull-requests/commands/status';
import { coordinates, haltReason, standingOrders } from '../../pull-requests/coordination';
import { recordVerdict } from '../../pull-requests/io/verifier';
import { type PatchVerdict, patchVerdicts, verdictText } from '../../pull-requests/verdicts';
import { auditText, auditUnits, hasResult, type Unit, unitsOf } from '../units';
import { type Action, add, branchTips, done, drop, namedUnit, rest, send, verdictAt, verify } from './actions';

const order: Action = (call, { run, step }) => {
  const [before, text] = [standingOrders(run), rest(call, 0)];
  const gone = call.options('remove').map(Number);
  if (gone.some((n) => before[n - 1] === undefined))
    throw new UsageError('`--remove` takes the number that `pawl unit order` shows.');
  const orders = unique(compact([...before.filter((_, n) => !gone.includes(n + 1)), text]));
  if (text || gone.length > 0) call.workspace.record([{ type: 'orders', step: step.key, orders }]);
  const list = orders.map((each, n) => `${n + 1}. ${each}`).join('\n') || 'There are no standing orders.';
  return { json: { orders }, text: text ? `Standing orders: ${orders.length}.` : list, verbatim: true };
};

const halt: Action = (call, { step }) => {
  call.workspace.record([{ type: 'halted', step: step.key, reason: rest(call, 0) || 'Stop.' }]);
  const text = 'Halted: no spawn, no merge, and no edit or command by an owner, until `pawl unit go`.';
  return { json: { halted: true }, text };
};

const go: Action = ({ workspace }, { step }) => {
  workspace.record([{ type: 'halted', step: step.key, reason: '' }]);
  return { json: { halted: false }, text: 'The halt is lifted.' };
};

function nextFor(unit: Unit, head: string | undefined, verdict: PatchVerdict | undefined): string {
  const { name, state, report, from, closed } = unit;
  if (closed)
    return report && report.seq > closed.seq ? 'reported after it was closed: read that before you discard it' : '';
  if (state === 'running') return '';
  if (verdict ? !verdict.pass : !hasResult(unit)) return `\`pawl unit send ${name}\``;
  return verdict || !head || head === from ? `\`pawl unit done ${name}\`` : `\`pawl unit verify ${name}\``;
}

const list: Action = ({ workspace }, { run, step, facts }) => {
  const [tips, verdicts, halted] = [branchTips(requireRepo(workspace)), patchVerdicts(run), haltReason(run) !== ''];
  const units = unitsOf(run).map((unit) => {
    const { name, state, branch, owner, report } = unit;
    const head = tips.get(branch)?.head;
    const verdict = verdictAt(verdicts, head);
    const next = nextFor(unit, head, verdict);
    return { name, state, status: report?.status, branch, head, owner, verdict: verdict && verdictText(verdict), next };
  });
  const lastCommit = ({ branch, from }: Unit): number => (tips.get(branch)?.head !== from && tips.get(branch)?.at) || 0;
  const flagged = auditUnits(run, facts.now, lastCommit);
  if (flagged.length > 0) workspace.record([{ type: 'audited', step: step.key, flagged }]);
  const [finished, dropped] = ['done', 'dropped'].map((how) => units.filter(({ state }) => state === how).length);
  const lines = compact([
    `Units: ${finished} done and ${dropped} dropped, of ${units.length}.${halted ? ' The run is halted.' : ''}`,
    ...units.map(
      ({ name, state, status, owner, verdict, next }) =>
        (next || state === 'running') && compact([`${name}: ${state}`, status, owner, verdict, next]).join(' · '),
    ),
    flagged.length > 0 && auditText(flagged),
  ]);
  return { json: { units, flagged, orders: standingOrders(run), halted }, text: lines.join('\n') };
};

const verdict: Action = (call, context) =>
  recordVerdict(call.workspace, namedUnit(call, context).name, call.args.slice(1));

const ACTIONS = { list, audit: list, add, send, verify, verdict, done, drop, order, halt, go };

function run(call: Call): Promise<Outcome> {
  const { workspace } = call;
  const [given = 'list', ...args] = call.args;
  const action = Object.entries(ACTIONS).find(([name]) => name === given)?.[1];
  const hint = didYouMean(given, Object.keys(ACTIONS));
  if (!action) throw new UsageError(`\`pawl unit\` has no action ${oneLine(given)}.${hint} See \`pawl unit --help\`.`);
  const run = activeRun(workspace.facts());
  if (!run || !coordinates(run))
    throw new Refusal('Units belong to a run that coordinates. `pawl start orchestrate "GOAL"` opens one.');
  return withNextStep(workspace, () => action({ ...call, args }, requireStep(workspace)));
}

export const unit: Command = {
  name: 'unit',
  effect: 'runs',
  printsStep: true,
  usage: '[add|send|verify|done|drop NAME] [order TEXT] [halt REASON|go]',
  summary:
    'List and audit the units of a run that coordinates. `add` briefs an owner in a worktree of its own, `send` a fresh ' +
    'one, and `verify` a verifier. `order` adds a standing order, and `halt` stops every owner until `go`.',
  options: {
    'from FILE': 'Read the brief from headings or labelled lines. The options below override it.',
    'goal TEXT': 'The outcome, in one sentence.',
    'paths TEXT': 'What the owner may change.',
    'context TEXT': 'What it cannot find out alone, or `none`.',
    'acceptance TEXT': 'What can be observed once it is done.',
    'verify TEXT': 'The commands that show it.',
    'time TEXT': 'The time limit, such as `45m`.',
    'forbid TEXT': 'What it must not do, or `none`.',
    'report TEXT': 'What its report must hold.',
    'branch NAME': 'The branch to work on. `unit/NAME` by default.',
    'remove N': 'With `order`: withdraw that standing order.',
  },
  run,
};
