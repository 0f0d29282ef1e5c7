import { resolve } from 'node:path';
import type { RunRecord } from '../../../core/ledger/schema';
import { gateRule } from '../../../core/rules';
import { openStep } from '../../../core/run/facts';
import { entriesOf, lastOf } from '../../../core/run/fold';
import { gateId, type StepContext } from '../../../core/run/gate';
import { artifactKind } from '../../../core/run/step-document';
import { UsageError } from '../../../lib/problem';
import { clip } from '../../../lib/text/excerpt';
import { pathWithin } from '../../../lib/text/paths';
import type { Command, Outcome } from '../../../system/cli/command';
import { requireRepo, requireStep, stepOutcome, stillAt } from '../../../system/cli/run-access';
import { isFile } from '../../../system/files';
import { realPath } from '../../../system/git/repo';

export const decide: Command = {
  name: 'decide',
  effect: 'moves',
  printsStep: true,
  usage: 'DECISION --why WHY --cost COST',
  summary: 'Log a ruling and go on. The final reviewer and the user both see it.',
  options: {
    'why TEXT': 'The reason.',
    'cost TEXT': 'What it costs if the ruling is wrong.',
    'evidence TEXT': 'A file, commit or check that supports it.',
  },
  run({ args, option, workspace }) {
    // Where the options are left out, the four parts may be given in order.
    const inOrder = option('why') === undefined ? args : [args.join(' ')];
    const [decision, why, cost, evidence = ''] = ['decision', 'why', 'cost', 'evidence'].map((name, n) =>
      (option(name) ?? inOrder[n])?.trim(),
    );
    if (!decision || !why || !cost)
      throw new UsageError('A ruling has three parts: `pawl decide "DECISION" --why "…" --cost "COST IF WRONG"`.');
    const { step, need } = requireStep(workspace);
    workspace.record([{ type: 'ruling', step: step.key, decision, why, cost, evidence }]);
    const outcome = stepOutcome(workspace, { lead: ['Logged.'], sameStep: step.id });
    const now = workspace.facts().position()?.current;
    const unchanged = now?.step.key === step.key && now.need.missing.join() === need.missing.join();
    return unchanged ? { ...outcome, text: 'Logged.' } : outcome;
  },
};

const NOTE_CHARS = 8000;

/** The file that a note names, where the step waits for one. */
function namedFile({ run, step, facts }: StepContext, args: readonly string[]): RunRecord[] {
  if (!step.gates.some((gate) => gate.name === 'artifact' && artifactKind(gate))) return [];
  const words = args.flatMap((arg) => arg.split(/[\s`"'()]+/).map((word) => word.replace(/[.,:;]$/, '')));
  const tried = [...args, ...words].slice(0, 200);
  const path = tried.flatMap((word) => [resolve(facts.cwd, word), resolve(run.root, word)]).find(isFile);
  return path ? [{ type: 'named', step: step.key, path: pathWithin(run.root, realPath(path)) ?? path }] : [];
}

/** Saving the file closed its step already, so its bare path is no note for the step after it. */
function repeatsNamed({ run, step, facts }: StepContext, text: string): boolean {
  const named = lastOf(run, 'named');
  if (!named || run.steps[run.steps.findIndex(({ key }) => key === step.key) - 1]?.key !== named.step) return false;
  return [facts.cwd, run.root].some((from) => resolve(from, text) === resolve(run.root, named.path));
}

/** A hook closed the step before this one, nothing has happened since, and this one asks for no note or file. */
function justClosed({ run, step }: StepContext): string | undefined {
  const closed = lastOf(run, 'closed');
  const wantsWord = step.gates.some(({ name }) => ['note', 'artifact', 'handover', 'phase', 'work'].includes(name));
  const byNote = entriesOf(run, 'noted').some((note) => note.step === closed?.step);
  return closed?.seq === run.length - 1 && !wantsWord && !byNote ? closed.step : undefined;
}

export const done: Command = {
  name: 'done',
  effect: 'moves',
  printsStep: true,
  usage: '[NOTE]',
  summary: 'Record a note and close the current step, or say what it still needs.',
  run({ args, workspace }) {
    requireRepo(workspace);
    const recorded = workspace.facts().run();
    const before = openStep(workspace.facts())?.step.key;
    const text = clip(args.join(' ').trim(), NOTE_CHARS);
    const noteFor = (step: string): RunRecord[] => (text ? [{ type: 'noted', step, text }] : []);
    // The step closed by itself since the agent last looked. The note is about that step, not the one it has not seen.
    const late = (step: string): Outcome => {
      workspace.record(noteFor(step));
      return stepOutcome(workspace);
    };
    if (before && !stillAt(workspace, before)) return late(before);
    if (recorded?.phase === 'complete' || recorded?.phase === 'unverified') return stepOutcome(workspace);
    const context = requireStep(workspace);
    const named = namedFile(context, args);
    if (named.length === 0 && repeatsNamed(context, text)) return stepOutcome(workspace);
    const { step, need } = context;
    const closed = justClosed(context);
    if (closed) return late(closed);
    workspace.record([...noteFor(step.key), ...named]);
    const now = workspace.facts().position()?.current;
    if (now?.step.key !== step.key) return stepOutcome(workspace, { sameStep: step.id });
    // The user has said yes to a line that goes on to `pawl approve`, so an order to ask them would be stale.
    if (now.need.kind === 'approval' && lastOf(context.run, 'asked')?.commands.includes('approve'))
      return { ...stepOutcome(workspace), text: 'Recorded.' };
    // What follows in a chain may be just what the step still needs, so a note that was wanted is no failure.
    const wanted = named.length > 0 || now.need.kind !== need.kind || now.need.missing.join() !== need.missing.join();
    const goesOn = now.need.user || now.need.review || now.step.implementer || now.need.code === 'not-checked';
    return stepOutcome(workspace, { sameStep: step.id, code: wanted && goesOn ? 0 : 1 });
  },
};

export const skip: Command = {
  name: 'skip',
  effect: 'moves',
  printsStep: true,
  usage: 'REASON',
  summary:
    'Skip the current step, or its red, with a reason that stays on record. Green, review and approval cannot be skipped.',
  run({ args, workspace }) {
    const reason = clip(args.join(' ').trim(), NOTE_CHARS);
    if (!reason) throw new UsageError('A skip needs a reason: `pawl skip "REASON"`.');
    const { step, unmet, need, facts } = requireStep(workspace);
    // Before a task's work exists, its red is not yet asked for, but may already be known to be impossible.
    const early =
      step.tasks && need.kind === 'implement' && need.alone ? step.gates.filter(({ name }) => name === 'red') : [];
    const gates = [...unmet, ...early].filter(({ name }) => gateRule(facts.registry, name)?.skippable).map(gateId);
    if (gates.length === 0) {
      const lead = ['Not skipped: only the user can waive this, with `/pawl:waive REASON`.'];
      return stepOutcome(workspace, { lead, sameStep: step.id, code: 1 });
    }
    workspace.record([{ type: 'skipped', step: step.key, gates, reason }]);
    const lead = stillAt(workspace, step.key) ? [`Skipped ${gates.join(', ')} only.`] : [];
    return stepOutcome(workspace, { lead, sameStep: step.id });
  },
};
