import { implementersOf } from '../../../core/agents/rounds';
import { CHECK_COMMAND, inRun } from '../../../core/checks/results';
import { commandNamed } from '../../../core/rules';
import { activeRun, openStep } from '../../../core/run/facts';
import { hasGate, isTaskPlan } from '../../../core/run/fold';
import { compact, unique } from '../../../lib/list';
import { UsageError } from '../../../lib/problem';
import type { Call, Command, Outcome } from '../../../system/cli/command';
import { requireRepo, stepOutcome } from '../../../system/cli/run-access';
import { markAt } from '../../../system/git/history';
import type { Workspace } from '../../../system/workspace/workspace';
import { ownChange } from '../../changes/own-changes';
import { hasRed } from '../gates/red';
import { inTurn } from '../io/kept';
import { type Checked, checkedLines, REUSED, runChecks } from '../io/run-checks';
import { checkList, listChecks, NO_CHECKS, setCommand, toRun, touchedTests } from '../to-run';

declare module '../../../system/feature' {
  interface Feature {
    /** What it has to run inside `pawl check`, once a step's checks have passed. */
    readonly afterChecks?: (workspace: Workspace) => Promise<{ lines: string[]; ok: boolean }>;
  }
}

function resultJson({ check: { named, command }, result, ran }: Checked) {
  const { outcome, exit, tests, failures, old } = result;
  return { name: named?.name ?? command, command, outcome, exit, tests, failures, old, reused: !ran, log: ran?.log };
}

async function withNoRun({ args, flag, workspace }: Call): Promise<Outcome> {
  const facts = workspace.facts();
  const { repo, checks } = toRun(facts, facts.cwd, args);
  if (checks.length === 0) return { code: 1, json: { checks: [] }, text: NO_CHECKS };
  const [own, { head, dirty }] = [ownChange(facts, repo), facts.snapshot(repo)];
  // A failure is old if the code had it before the session's change, or else at the last commit.
  const base = own?.base ?? (head && Object.keys(dirty).length > 0 ? markAt(repo, head) : undefined);
  const checked = await runChecks(workspace, checks, { repo, base, again: flag('again') });
  const wrong = checked.find(({ ok, result }) => !ok && result.outcome !== 'failed')?.check.named;
  // An old failure is not held against the agent's change. Anyone else asks whether the project passes.
  const ok = checked.every((each) => each.ok);
  const onlyOld = ok && !own && checked.some(({ result }) => result.outcome === 'failed-before');
  const lines = compact([
    ...checked.flatMap(checkedLines),
    wrong && `If the command is wrong: ${setCommand(wrong)}.`,
    onlyOld && "Nothing new fails. With no run and no agent's change to judge, any failure gives exit 1.",
  ]);
  return { code: ok && !onlyOld ? 0 : 1, json: { checks: checked.map(resultJson) }, text: lines.join('\n') };
}

/** Runs what the current step needs. */
async function checkStep({ args, workspace }: Call, again: boolean) {
  const facts = workspace.facts();
  const { repo, checks, context } = toRun(facts, facts.cwd, args);
  if (!context) return { checked: [], lines: [], ok: true };
  const { run, step } = context;
  const seekingRed = hasGate(step, 'red') && !hasRed(context) && args.length === 0;
  const quick = checks.filter(({ named }) => named?.kind === 'quick');
  const tests = checks.filter((check) => !quick.includes(check));
  // A quick check that the test script runs anyway goes after it, where it costs nothing.
  const inside = quick.filter(({ named }) =>
    named?.jobs.every((job) =>
      tests.some((test) => test.named?.jobs.some(({ words }) => `${words}` === `${job.words}`)),
    ),
  );
  // At the step whose one job is to see a test fail, nobody asks why it does, and no linter runs.
  const onlyRed = seekingRed && !hasGate(step, 'green');
  const first = seekingRed ? [] : quick.filter((check) => !inside.includes(check));
  const ordered = onlyRed ? tests : unique([...first, ...tests, ...quick]);
  const checked = await runChecks(workspace, ordered, {
    repo,
    again,
    stopEarly: args.length === 0,
    base: onlyRed ? undefined : run.start.base,
    touched: ({ named }) => touchedTests(context, repo, named?.dir ?? '.'),
  });
  // Each phase needs a check on its own record, even one that changed no code.
  const earlier = checked.filter(({ ran, result }) => !ran && 'step' in result && result.step !== step.key);
  if (hasGate(step, 'phase')) workspace.record(earlier.map(({ result }) => inRun(result, step.key)));
  const lines = checked.flatMap(checkedLines);
  let ok = checked.every((each) => each.ok);
  const features = args.length === 0 ? workspace.place.registry.features : [];
  for (const { afterChecks } of features) {
    const after = ok ? await afterChecks?.(workspace) : undefined;
    lines.push(...(after?.lines ?? []));
    ok &&= after?.ok ?? true;
  }
  return { checked, lines, ok };
}

/** A harness goes before the tests, which a change that is no gain does not need. */
const measure = (call: Call): Promise<Outcome> | undefined =>
  call.workspace.place.registry.features.find(({ verifies }) => verifies)?.verifies?.(call, undefined);

/** `shown` is the step whose guidance the agent has had. */
async function inOpenRun(call: Call, shown: string | undefined): Promise<Outcome> {
  const { workspace, args, flag } = call;
  const current = () => {
    workspace.settle();
    return workspace.facts().position()?.current;
  };
  const began = current();
  // A check that waits for the user's yes, or a checkout in mid-rebase, has nothing to show yet.
  if (!began || began.unmet.length === 0 || began.need.code === 'check-corrected')
    return stepOutcome(workspace, { code: Number(Boolean(began)) });
  const [checked, lines, seen] = [[] as Checked[], [] as string[], new Set<string>()];
  let ok = true;
  const measured = began.need.code === 'not-measured' && args.length === 0 ? await measure(call) : undefined;
  if (measured && (measured.code || current()?.need.code !== 'not-checked')) return measured;
  if (measured?.json && 'summary' in measured.json) lines.push(String(measured.json.summary));
  // A pass may close the step, and the next one may need no more than another check.
  for (let at: typeof began | undefined = began; at && !seen.has(at.step.key); ) {
    const done = await checkStep(call, flag('again') && seen.size === 0);
    seen.add(at.step.key);
    const isNews = (line: string): boolean => seen.size === 1 || !(line.endsWith(REUSED) || lines.includes(line));
    checked.push(...done.checked.filter(({ ran }) => ran || seen.size === 1));
    lines.push(...done.lines.filter(isNews));
    ok = done.ok;
    at = current();
    if (!ok || args.length > 0 || at?.need.command !== CHECK_COMMAND || at.need.work) break;
  }
  const outcome = stepOutcome(workspace, {
    lead: checked.length > 0 ? lines : [NO_CHECKS],
    ...(shown && { sameStep: shown }),
    code: ok && checked.length > 0 ? 0 : 1,
  });
  const facts = workspace.facts();
  const run = activeRun(facts);
  const implementer = run && implementersOf({ run, step: began.step, facts }).at(-1);
  // The next step is the controller's, and would invite an implementer to dispatch its own reviewer.
  const report = [...lines, ...(ok ? ['Implementer: finish your brief, then report.'] : [])];
  const text = implementer && !implementer.report ? report.join('\n') : outcome.text;
  return { ...outcome, text, json: { ...outcome.json, checks: checked.map(resultJson) } };
}

/** A host asks about every part of a chain that its user has not allowed, so the note travels with the check. */
async function recordNote(call: Call, note: string): Promise<Outcome | undefined> {
  const outcome = await commandNamed(call.workspace.place.registry, 'done')?.run({ ...call, args: [note] });
  call.workspace.refresh();
  return activeRun(call.workspace.facts()) ? undefined : outcome;
}

function recordRefactoring(workspace: Workspace): void {
  const run = activeRun(workspace.facts());
  if (!run || !isTaskPlan(run))
    throw new UsageError(
      '--refactoring is for the run of a task plan. Other work has `pawl start refactoring "GOAL"`.',
    );
  workspace.record([{ type: 'refactoring' }]);
}

export const check: Command = {
  name: 'check',
  effect: (args) => (args.includes('--list') && !args.includes('--') ? 'reads' : 'runs'),
  printsStep: true,
  usage: '[NAME…]',
  summary:
    "Run the checks that the current step needs, or with no run the project's. Print failures, totals and the next step.",
  options: {
    list: 'List the checks and where each was found. Run nothing.',
    again: 'Also run the checks that have already passed on this code.',
    refactoring: "Say that a task plan's change alters no behaviour. It then needs no proof, if no test was changed.",
    'done NOTE': 'First record this note, as `pawl done` does.',
  },
  async run(call) {
    const { workspace, flag, runtime } = call;
    const here = requireRepo(workspace);
    if (flag('list')) {
      const checks = listChecks(workspace.facts(), here);
      return {
        json: { checks: checks.map(({ name, command, dir, source }) => ({ name, command, dir, source })) },
        text: checkList(checks).join('\n'),
      };
    }
    if (flag('refactoring')) recordRefactoring(workspace);
    const shown = openStep(workspace.facts())?.step.id;
    const note = call.option('done');
    const ended = note && activeRun(workspace.facts()) && (await recordNote(call, note));
    if (ended) return ended;
    const waits = (): void => runtime.err('Another `pawl check` is running here. Waiting for its results.\n');
    return inTurn((activeRun(workspace.facts()) && workspace.facts().workRepo()) || here, waits, () => {
      workspace.refresh();
      return activeRun(workspace.facts()) ? inOpenRun(call, shown) : withNoRun(call);
    });
  },
};
