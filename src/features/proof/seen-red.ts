import { reds } from '../../core/checks/required';
import { type CheckResult, resultsOf, resultsOn } from '../../core/checks/results';
import type { Mark } from '../../core/run/code';
import { entriesOf } from '../../core/run/fold';
import type { StepContext } from '../../core/run/gate';
import { unique } from '../../lib/list';
import { onlyAddsTests } from './bent';
import { type Edits, isReal, isSource } from './edits';
import { ownOnly } from './judge';
import type { Verdict } from './records';
import { bodyOfTest, titleOf, UNSTEADY } from './syntax';

const atTree = ({ tree }: { tree: string }, { head }: Mark): Mark => ({ head, tree, dirty: {} });

/** The last time that tests were seen to fail before the change was made. */
export function redBefore(context: StepContext, base: Mark): { result: CheckResult; mark: Mark } | undefined {
  const seen = reds(context).filter(({ kind }) => kind === 'test');
  const result = seen
    .slice(0, 8)
    .findLast((red) => !context.facts.probe.edits(base, atTree(red, base)).product.some(isReal));
  return result && { result, mark: atTree(result, base) };
}

const CUTS_SHORT = /\b(_?exit|SystemExit|SkipTest|importorskip|(process|os)(\.|::)abort|(pytest|t|this)\.skip\w*)\b/i;

/** Code can end the process or skip a test from inside, which looks like a pass. */
const canCutTestsShort = ({ product }: Edits): boolean =>
  product.some(({ added }) => added.some((line) => CUTS_SHORT.test(line)));

const keepsTests = ({ tests, settings }: Edits, read: (path: string) => string | undefined): boolean =>
  !settings.some(isReal) &&
  tests.every((edit) => edit.from === edit.path && (!isReal(edit) || onlyAddsTests(edit, read(edit.path) ?? '')));

/** A proof that the ledger holds already: these very tests failed without the change, and pass now. */
export function guardsSeen(context: StepContext, base: Mark): Verdict['guards'] | undefined {
  const { run, facts } = context;
  const stillHolds = (mark: Mark): boolean =>
    keepsTests(facts.probe.edits(mark), facts.read) && !canCutTestsShort(facts.probe.edits(mark));
  const earlier = entriesOf(run, 'proof').findLast((proof) => proof.base === base.tree && proof.outcome === 'proven');
  if (earlier && stillHolds(atTree(earlier, base))) return earlier.guards;
  const red = redBefore(context, base);
  if (!red || red.result.notSetUp || !stillHolds(red.mark) || facts.probe.usesNewNames(base)) return undefined;
  const { keys, failures, tests, tail, command } = red.result;
  const wider = (key: string): string => key.replace(/ # .*/, '');
  const pass = resultsOn(run, facts.snapshot().tree).findLast((now) =>
    now.keys.map(wider).includes(wider(keys[0] ?? '')),
  );
  const ranThem = !tests || (pass?.tests?.passed ?? 0) >= tests.passed + tests.failed;
  if (pass?.outcome !== 'passed' || !ranThem) return undefined;
  return ownOnly(facts.probe.edits(base), failures?.length ? failures : [command], String)
    .slice(0, 10)
    .map((test, n) => ({ test, output: n === 0 ? tail : '' }));
}

/** The test files that hold these tests. A runner may give only a test's name, from which the file can be `guessed`. */
export function filesOfGuards({ facts }: StepContext, guards: Verdict['guards'], guessed: boolean): string[] {
  const filesOf = ({ test }: Verdict['guards'][number]): readonly string[] => {
    const file = test.replace(/::.*/s, '');
    if (isSource(file) && facts.exists(file)) return [file];
    return guessed ? facts.probe.testsNaming([titleOf(test)]) : [];
  };
  return unique(guards.flatMap(filesOf));
}

/** Whether tests that failed and now pass might have done so with no change at all. Only a trial can tell. */
export function mayBeChance(context: StepContext, base: Mark, guards: Verdict['guards']): boolean {
  const { run, facts } = context;
  if (resultsOf(run).some(({ flaky }) => flaky)) return true;
  const added = facts.probe
    .edits(base)
    .tests.flatMap((edit) => edit.added)
    .join('\n');
  const older = guards.filter(({ test }) => !added.includes(titleOf(test)));
  const bodies = filesOfGuards(context, older, true).flatMap((file) =>
    older.map(({ test }) => bodyOfTest(facts.read(file) ?? '', titleOf(test))),
  );
  return [added, ...bodies].some((text) => UNSTEADY.test(text));
}
