import { markOf } from '../../../core/checks/check-record';
import type { RunRecord } from '../../../core/ledger/schema';
import { ACTIONS } from '../../../core/run/actions';
import { entriesOf, hasGate, stepWith } from '../../../core/run/fold';
import type { StepContext } from '../../../core/run/gate';
import { compact } from '../../../lib/list';
import { Refusal, UsageError } from '../../../lib/problem';
import { fewOf, oneLine } from '../../../lib/text/excerpt';
import { type Call, type Command, numberOption, type Outcome } from '../../../system/cli/command';
import { requireStep, stepOutcome } from '../../../system/cli/run-access';
import { type Contract, contractInForce, contractOf, termsText, unapprovedPermissions } from '../contract';
import { among, scriptBehind } from '../frozen-paths';
import { requireCheckable } from '../io/checkable';
import { freezable, freezeRecords, judgingFiles, testsBehind } from '../io/freeze';

export const freeze: Command = {
  name: 'freeze',
  effect: 'moves',
  usage: 'PATH…',
  summary: 'Name files, folders or globs that must not change for the rest of the run, such as a harness or baselines.',
  run({ args, workspace }) {
    if (args.length === 0) throw new UsageError('Name what must not change: `pawl freeze bench/`.');
    const context = requireStep(workspace);
    workspace.record(freezeRecords(context, freezable(context, args)));
    return stepOutcome(workspace, { lead: [`Frozen: ${fewOf(args)}.`], sameStep: context.step.id });
  },
};

const DEFAULT_ROUNDS = 20;
const LIMITS = ['rounds', 'hours', 'tokens'] as const;

const OPTIONS = {
  'until CHECK': 'A command, run from the top of the checkout, that passes once the goal is met. May be repeated.',
  'way-out TEXT': 'When to give up, and what to leave behind.',
  'allow PERMISSION': '"ACTION TARGET", for the user to approve, or "none". May be repeated.',
  'rounds N': `The most rounds (default ${DEFAULT_ROUNDS}).`,
  'hours N': 'The most hours. Within them, `pawl drive` waits out a rate limit.',
  'tokens N': 'The most tokens that implementers and reviewers may spend.',
  'freeze PATH':
    'A file, folder or glob that the condition depends on. The scripts that it names and the tests that it runs are frozen anyway.',
  'edits PATH': 'A test, script or folder behind the condition that the work has to change.',
};

function permissionsOf(given: readonly string[]): Contract['permissions'] {
  return given
    .filter((text) => !/^none$/i.test(text.trim()))
    .map((text) => {
      const [action = '', ...target] = text.trim().split(/\s+/);
      if (ACTIONS.some((known) => known === action.toLowerCase()) && target.length > 0)
        return { action: action.toLowerCase(), target: target.join(' ') };
      throw new UsageError(
        `"${oneLine(text)}" is not an action and a target, as \`--allow "force-push my-branch"\` is. The actions are ${ACTIONS.join(', ')}.`,
      );
    });
}

/** Once the contract is in force, a new command joins the condition and replaces none. */
function conditionOf({ options, runtime }: Call, context: StepContext): Contract['until'] {
  const { run, facts } = context;
  const given = options('until').map((text) => {
    const command = text.trim();
    requireCheckable(context, command, runtime.env);
    const { key, plain, preceded } = facts.checkLine(command, run.root, run.root);
    const script = scriptBehind(context, command);
    return { command, key, plain: plain && !preceded, ...(script && { script }) };
  });
  const kept = (given.length === 0 ? contractOf(run) : contractInForce(run))?.until ?? [];
  const until = [...kept, ...given].filter(({ key }, n, all) => all.findIndex((each) => each.key === key) === n);
  if (stepWith(run, 'condition') && until.length === 0)
    throw new Refusal('A contract needs a finish condition that can pass or fail: `--until "CHECK"`.');
  if (!stepWith(run, 'condition') && until.length > 0)
    throw new Refusal(
      'This run is finished when its own steps close. Leave out `--until`, or use `pawl start autonomous-run`.',
    );
  return until;
}

function termsOf(call: Call, context: StepContext): Extract<RunRecord, { type: 'contract' }> {
  const { run, step, facts } = context;
  const [earlier, binding] = [contractOf(run), contractInForce(run)];
  const until = conditionOf(call, context);
  const goal = call.args.join(' ').trim() || (earlier?.goal ?? run.start.goal);
  const wayOut = call.option('way-out')?.trim() || earlier?.wayOut;
  if (!goal) throw new Refusal('A contract needs a goal: `pawl contract "GOAL" …`.');
  if (!wayOut) throw new Refusal('A contract needs a way out: add `--way-out "WHEN TO GIVE UP, AND WHAT TO LEAVE"`.');
  const rounds =
    numberOption(call, 'rounds', { least: 1, most: 1000, whole: true }) ?? earlier?.rounds ?? DEFAULT_ROUNDS;
  const hours = numberOption(call, 'hours', { least: 0.01, most: 1000 }) ?? earlier?.hours;
  const tokens = numberOption(call, 'tokens', { least: 1, most: 1e12, whole: true }) ?? earlier?.tokens;
  const limits = { rounds, hours, tokens };
  const raised = LIMITS.some((name) => (limits[name] ?? 0) > (binding?.[name] ?? Number.POSITIVE_INFINITY));
  if (binding && (goal !== binding.goal || wayOut !== binding.wayOut || raised))
    throw new Refusal(
      'A contract in force keeps its goal, way out and limits. Go on with `pawl next`, or `pawl pause "WHY"`.',
    );
  const permissions = call.flag('allow') ? permissionsOf(call.options('allow')) : (earlier?.permissions ?? []);
  const mark = markOf(facts.snapshot());
  return { type: 'contract', step: step.key, goal, until, permissions, wayOut, mark, ...limits };
}

/** A contract turns a design approval into a ruling, so it must not be a way round a user who is there. */
function requireNoDesignAhead({ run, facts }: StepContext): void {
  const ahead = run.steps.find((step) => !run.closed.has(step.key) && hasGate(step, 'approval'));
  if (ahead && facts.attended() && !stepWith(run, 'contract'))
    throw new Refusal(
      `"${oneLine(ahead.title)}" needs the user, who is here. Set a contract after it; \`pawl next\` goes on.`,
    );
}

function shownTerms({ workspace }: Call, { step }: StepContext, note = ''): Outcome {
  const run = workspace.facts().run();
  const terms = run && contractOf(run);
  if (!terms) return stepOutcome(workspace, { lead: ['This run has no contract.'], sameStep: step.id, code: 1 });
  const unapproved = unapprovedPermissions(run);
  const waiting = unapproved.length > 0 && 'The permissions count only once the user approves them.';
  const frozen = entriesOf(run, 'froze').flatMap(({ paths }) => paths);
  const lead = compact([termsText(terms), frozen.length > 0 && `Frozen: ${fewOf(frozen, 8)}`, waiting, note]);
  const outcome = stepOutcome(workspace, { lead, sameStep: step.id });
  const { type, seq, mark, ...contract } = terms;
  return { ...outcome, json: { ...outcome.json, contract: { ...contract, unapproved, frozen } } };
}

export const contract: Command = {
  name: 'contract',
  effect: 'runs',
  usage: '[GOAL] --until CHECK --way-out TEXT',
  summary:
    'Set the terms of an unattended run, or with no arguments show them. Later calls can only make them stricter.',
  options: OPTIONS,
  run(call) {
    const { args, flag, options, workspace } = call;
    const context = requireStep(workspace);
    if (args.length === 0 && !Object.keys(OPTIONS).some((spec) => flag(spec.split(' ')[0] ?? '')))
      return shownTerms(call, context);
    requireNoDesignAhead(context);
    const terms = termsOf(call, context);
    const agreed = contractOf(context.run)?.until ?? [];
    const mayEdit = among(freezable(context, options('edits')));
    const judges = terms.until
      .filter(({ key }) => !agreed.some((each) => each.key === key))
      .flatMap(({ command }) => [...judgingFiles(context, command), ...testsBehind(context, command)])
      .filter((path) => !mayEdit(path));
    const unnamed = flag('until') && contractInForce(context.run) && terms.until.length > options('until').length;
    workspace.record([terms, ...freezeRecords(context, [...freezable(context, options('freeze')), ...judges])]);
    const note = unnamed ? 'The earlier checks stay: a condition can be added to, never weakened.' : '';
    return shownTerms(call, context, note);
  },
};
