import { markOf } from '../../../core/checks/check-record';
import { commandFor, requiredChecks, resultNow } from '../../../core/checks/required';
import { resultsOn } from '../../../core/checks/results';
import { entriesOf } from '../../../core/run/fold';
import type { StepContext } from '../../../core/run/gate';
import { compact, unique } from '../../../lib/list';
import { Refusal, UsageError } from '../../../lib/problem';
import { clip, fewOf, oneLine } from '../../../lib/text/excerpt';
import type { Command } from '../../../system/cli/command';
import { requireStep, stepOutcome } from '../../../system/cli/run-access';
import { contractOf } from '../contract';
import { tampering } from '../frozen-paths';
import { undoSince } from '../io/undo';
import { baselineOf, harnessOf, measuredAt, measurementsOf } from '../metric';
import { limitReached, roundBase, stopRecords, UNDO } from '../progress';

export const park: Command = {
  name: 'park',
  effect: 'moves',
  usage: 'QUESTION --option A --option B --default A',
  summary: "Leave a question for the user, and go on with the default. It heads the run's report.",
  options: {
    'option TEXT': 'A possible answer. May be repeated.',
    'default TEXT': 'The answer that the run goes on with. Choose one that is easy to take back.',
  },
  run({ args, option, options: given, workspace }) {
    const question = clip(args.join(' ').trim(), 2000);
    const fallback = clip(option('default')?.trim() ?? '', 500);
    const options = compact(unique([...given('option').map((text) => clip(text.trim(), 500)), fallback]));
    if (!question || !fallback || options.length < 2)
      throw new UsageError(
        'A question needs two options and a default: `pawl park "QUESTION" --option A --option B --default A`.',
      );
    const { run, step } = requireStep(workspace);
    const repeated = entriesOf(run, 'parked').some((each) => each.question === question && each.fallback === fallback);
    if (!repeated) workspace.record([{ type: 'parked', step: step.key, question, options, fallback }]);
    return { json: { question, options, default: fallback }, text: `Parked. Go on with: ${oneLine(fallback)}` };
  },
};

/** What is on record of the current code. */
function evidenceOf({ run, facts }: StepContext): string {
  const { tree } = facts.snapshot();
  const measured = measuredAt(run, tree);
  const checks = new Map(resultsOn(run, tree).map(({ keys, exit }) => [keys[0], exit]));
  return measured?.summary ?? fewOf([...checks].map(([key, exit]) => `${key}: exit ${exit}`));
}

/** Why the change cannot be kept. */
function objection(context: StepContext, changed: readonly string[]): string | undefined {
  const { run, facts } = context;
  const { tree, dirty } = facts.snapshot();
  const [harness, until = []] = [harnessOf(run), contractOf(run)?.until];
  const tampered = tampering(context, compact([...until, harness]));
  if (tampered) return tampered;
  if (harness && measurementsOf(run, 'accepted').at(-1)?.mark.tree !== tree)
    return `The harness has not accepted this code. Measure it with \`pawl check\`, or ${UNDO}.`;
  const tests = requiredChecks(context);
  // Tests that are the goal, or that failed before this round, need only have been run.
  const before = resultsOn(run, roundBase(run).tree);
  for (const check of [...until.map((each) => ({ ...each, expect: 'fail' as const })), ...tests]) {
    const result = resultNow(context, check.key);
    const shown = `\`${oneLine(commandFor(check, facts, run.root), 400)}\``;
    if (!result) return `Check it first: ${shown}.`;
    const mayFail =
      until.some(({ key }) => key === check.key) || before.findLast(({ keys }) => keys.includes(check.key))?.exit;
    if (result.exit !== 0 && !mayFail) return `${shown} fails. Mend that, or ${UNDO}.`;
  }
  const loose = changed.filter((path) => Object.hasOwn(dirty, path));
  return loose.length > 0 ? `Commit it first, so that a later round can be undone alone: ${fewOf(loose)}.` : undefined;
}

export const round: Command = {
  name: 'round',
  effect([verb, ...words]) {
    if (verb === 'keep') return 'moves';
    // Another run's checkout may lie anywhere, and the shell could expand a word into `--run`.
    return verb === 'undo' && !words.some((word) => /^[-*?[{]|\$/.test(word)) ? 'edits' : 'runs';
  },
  usage: 'keep|undo CHANGE',
  summary:
    'End a round: keep a checked and committed change, or have Pawl undo it and save it as a patch. Both are logged.',
  run({ args: [verb, ...words], workspace }) {
    const change = clip(words.join(' ').trim(), 2000);
    if ((verb !== 'keep' && verb !== 'undo') || !change)
      throw new UsageError(
        'Say which, and what the change was: `pawl round keep "WHAT CHANGED"` or `pawl round undo "WHAT WAS TRIED"`.',
      );
    const context = requireStep(workspace);
    const { run, step, facts } = context;
    if (!contractOf(run) && !baselineOf(run))
      throw new Refusal('Rounds begin after `pawl contract`, or a measured baseline. `pawl next` says how to go on.');
    const base = roundBase(run);
    const changed = facts.changedSince(base);
    if (changed.length === 0 && verb === 'keep')
      return stepOutcome(workspace, { lead: ['Nothing has changed since the last logged round.'], sameStep: step.id });
    const refused = verb === 'keep' && objection(context, changed);
    if (refused) throw new Refusal(`Not kept. ${refused}`);
    const number = entriesOf(run, 'round').length + 1;
    const evidence = [evidenceOf(context) || 'Not checked.'];
    const lead = [`Round ${number} ${verb === 'keep' ? 'kept' : 'undone'}.`];
    if (verb === 'undo' && changed.length > 0) {
      if (!base.head)
        throw new Refusal(
          'There was no commit to go back to. Take the change back by hand, then `pawl round undo` again.',
        );
      const { patch, lines } = undoSince(workspace, base, facts.runFolder(run), `round-${number}`);
      if (patch) evidence.push(`Saved as ${patch}`);
      lead.push(...lines);
      if (facts.snapshot().head !== base.head) lead.push('It had been committed: commit the undoing too.');
    }
    const mark = markOf(workspace.facts().snapshot());
    const outcome = verb === 'keep' ? 'kept' : 'undone';
    workspace.record([{ type: 'round', step: step.key, change, outcome, evidence: evidence.join(' '), mark }]);
    const position = workspace.facts().position();
    const limit = position && limitReached(position, workspace.facts());
    if (!limit) return stepOutcome(workspace, { lead, sameStep: step.id });
    workspace.record(stopRecords(position, limit));
    const text = `${lead.join(' ')} Stopped. ${limit} Tell the user where things stand: \`pawl report\`.`;
    return { ...stepOutcome(workspace), code: 1, text };
  },
};
