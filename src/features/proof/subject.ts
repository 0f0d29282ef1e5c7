import { noRedReason } from '../../core/agents/rounds';
import { projectChecks } from '../../core/checks/project-checks';
import { reds } from '../../core/checks/required';
import { isPass, resultsOn } from '../../core/checks/results';
import type { RunEntry } from '../../core/ledger/schema';
import type { Mark } from '../../core/run/code';
import { entriesOf, hasGate, isTaskPlan, type Run } from '../../core/run/fold';
import { CLOSING_KEY, type StepContext, stepBase } from '../../core/run/gate';
import { uniqueBy } from '../../lib/list';
import { oneLine } from '../../lib/text/excerpt';
import { bentOnSight, mayBeBent } from './bent';
import { type Edits, isReal } from './edits';
import { doubtAbout } from './judge';
import type { Verdict } from './records';
import { guardsSeen, mayBeChance, redBefore } from './seen-red';

declare module '../../core/run/facts' {
  interface Probes {
    /** The change from a mark to another, or to now, sorted into tests and the rest. */
    edits: (from: Mark, to?: Mark) => Edits;
    /** Whether the tests use names that the change since a mark brings. */
    usesNewNames: (from: Mark) => boolean;
    /** Whether the pass may rest on ignored source or on an old build. */
    mayRestOnIgnored: (from: Mark, anyBuild: boolean) => boolean;
    /** The test files that hold one of these words. */
    testsNaming: (words: readonly string[]) => readonly string[];
    hadTests: (mark: Mark) => boolean;
    /** Untracked files of the change since a mark that its commits need. */
    leftOut: (from: Mark) => readonly string[];
  }
}

export interface TestCommand {
  readonly command: string;
  readonly dir: string;
  readonly ofTask?: boolean;
}

/** The project's test checks, then a task's own. */
export const testCommands = ({ run, step, facts }: StepContext): TestCommand[] => [
  ...projectChecks(run, facts).filter(({ kind }) => kind === 'test'),
  ...(step.checks ?? []).flatMap(({ command, expect }) =>
    expect === 'pass' ? { command, dir: '.', ofTask: true } : [],
  ),
];

const hasTasks = (run: Run): boolean => run.steps.some(({ tasks }) => tasks);

/** Where the change under judgement begins. A plan's steps are judged one by one, and any other run as a whole. */
export const baseOf = (context: StepContext): Mark =>
  hasTasks(context.run) ? stepBase(context) : context.run.start.base;

/**
 * A fix, a feature and a task ask for a red. Other work has no test to fail. A task plan does not say what kind of work
 * it is, so a proof is sought at its end, but nobody is sent back for one.
 */
function wantsProof({ run, step }: StepContext): boolean {
  if (hasTasks(run)) return hasGate(step, 'red') && !step.revised;
  const soFar = run.steps.slice(0, run.steps.findIndex(({ key }) => key === step.key) + 1);
  return soFar.some((each) => hasGate(each, 'red')) || (isTaskPlan(run) && step.key === CLOSING_KEY);
}

/** The last finding about each change in the run. A task that was built in a lane has no change left to judge here. */
export function latestProofs(run: Run): RunEntry<'proof'>[] {
  const merged = new Set(entriesOf(run, 'joined').flatMap(({ step, merged }) => (merged ? step : [])));
  const proofs = entriesOf(run, 'proof').filter(({ step, base, tree }) => base !== tree || !merged.has(step));
  return uniqueBy(proofs, ({ step }) => hasTasks(run) && step);
}

/** The agent's reason why no test can guard the change. A note counts only as an answer to a finding. */
export function reasonGiven(run: Run, key: string): string | undefined {
  const own = <Entry extends { step: string }>(entries: readonly Entry[]) =>
    entries.filter((entry) => !hasTasks(run) || entry.step === key);
  const asked = own(entriesOf(run, 'proof')).find(({ outcome }) => outcome === 'unguarded');
  return (
    own(entriesOf(run, 'skipped')).findLast(({ gates }) => gates.includes('red') || gates.includes('proof'))?.reason ??
    (asked && own(entriesOf(run, 'noted')).find(({ seq }) => seq > asked.seq)?.text)
  );
}

export const excuseOf = (context: StepContext): string | undefined =>
  reasonGiven(context.run, context.step.key) ?? noRedReason(context);

/** The reproduction, where that was a script that no check runs and that now passes. */
function scriptThatTurned(context: StepContext): string | undefined {
  const passes = resultsOn(context.run, context.facts.snapshot().tree).filter(isPass);
  const red = reds(context).find(
    ({ kind, keys }) => kind === 'other' && passes.some((pass) => pass.keys[0] === keys[0]),
  );
  return red && oneLine(red.command);
}

export function recordedVerdict(context: StepContext): RunEntry<'proof'> | undefined {
  const [base, { tree }] = [baseOf(context).tree, context.facts.snapshot()];
  const since = entriesOf(context.run, 'refactoring')[0]?.seq ?? 0;
  return entriesOf(context.run, 'proof').findLast(
    (proof) => proof.base === base && proof.tree === tree && proof.seq > since,
  );
}

/** What can be said with no further run of any test. `outcome` is absent while a proof is still to be sought. */
export function onSight(context: StepContext): Omit<Verdict, 'outcome'> & Partial<Verdict> {
  const { run, facts } = context;
  const base = baseOf(context);
  const edits = facts.probe.edits(base);
  const found = { why: '', guards: [], bent: bentOnSight(edits, () => facts.probe.hadTests(base)) };
  if (!wantsProof(context)) return { ...found, outcome: 'unneeded' };
  if (entriesOf(run, 'refactoring')[0] && !found.bent[0] && !mayBeBent(edits, facts.read)[0])
    return { ...found, outcome: 'unneeded', why: 'The agent says that it is a refactoring, and no test was changed.' };
  const setOutToFix =
    !hasTasks(run) && !isTaskPlan(run) && (edits.tests[0] || reds(context).some(({ kind }) => kind === 'test'));
  if (setOutToFix && !edits.product.some(isReal) && !edits.settings[0])
    return { ...found, outcome: 'unguarded', why: 'Nothing but tests and comments has changed.' };
  if (!edits.code[0]) return { ...found, outcome: 'unneeded', why: 'The change has no hand-written code.' };
  const guards = !doubtAbout(edits) && guardsSeen(context, base);
  if (guards) return { ...found, outcome: 'proven', guards };
  const script = scriptThatTurned(context);
  if (edits.tests[0] || (!script && !excuseOf(context) && !isTaskPlan(run))) return found;
  return script
    ? { ...found, outcome: 'unknown', why: `Only \`${script}\` showed the defect, and no check runs it.` }
    : { ...found, outcome: 'unguarded', why: 'No test was added or changed.' };
}

/** The earlier states whose tests have since been edited in a way that could hide a failure. */
export function editedSince(context: StepContext): Mark[] {
  const { facts } = context;
  const base = baseOf(context);
  const red = wantsProof(context) && redBefore(context, base)?.mark;
  const marks = red && facts.probe.edits(base, red).tests[0] ? [base, red] : [base];
  return marks.filter((mark) => mayBeBent(facts.probe.edits(mark), facts.read).length > 0);
}

/** Undefined where `pawl check` has to find out. */
export function verdictOf(context: StepContext): Verdict | undefined {
  const recorded = recordedVerdict(context);
  const base = baseOf(context);
  if (recorded) return recorded;
  if (base.tree === context.facts.snapshot().tree && !wantsProof(context))
    return { outcome: 'unneeded', why: '', guards: [], bent: [] };
  const { outcome, ...rest } = onSight(context);
  const isProven = outcome === 'proven';
  if (!outcome || (isProven && mayBeChance(context, base, rest.guards)) || editedSince(context)[0]) return undefined;
  return context.facts.probe.mayRestOnIgnored(base, isProven) ? undefined : { outcome, ...rest };
}
