import { markOf } from '../../../core/checks/check-record';
import { commandFor, requiredChecks, resultNow } from '../../../core/checks/required';
import { entriesOf } from '../../../core/run/fold';
import type { StepContext } from '../../../core/run/gate';
import { Refusal, UsageError } from '../../../lib/problem/errors';
import { clip, fewOf, oneLine } from '../../../lib/text/excerpt';
import type { Command } from '../../../system/cli/command';
import { requireStep, stepOutcome } from '../../../system/cli/run-access';
import { contractOf } from '../contract';
import { tampering } from '../frozen-paths';
import { undoSince } from '../io/undo';
import { harnessOf, measurementsOf } from '../metric';
import { limitReached, roundBase, stopRecords, UNDO } from '../progress';

/** What is on record of the current code. */
function evidenceOf({ run, facts }: StepContext): string {
  const { tree } = facts.snapshot();
  const measured = entriesOf(run, 'measured').findLast(({ mark }) => mark.tree === tree);
  const checks = new Map(
    entriesOf(run, 'check').flatMap((check) => (check.tree === tree ? [[check.keys[0], check.exit]] : [])),
  );
  return measured?.summary ?? fewOf([...checks].map(([key, exit]) => `${key}: exit ${exit}`));
}

/** Why the change cannot be kept. */
function objection(context: StepContext, changed: readonly string[]): string | undefined {
  const { run, facts } = context;
  const { tree, dirty } = facts.snapshot();
  const [harness, until = []] = [harnessOf(run), contractOf(run)?.until];
  const tampered = tampering(context, [...until, ...(harness ? [harness] : [])]);
  if (tampered) return tampered;
  if (harness && measurementsOf(run, 'accepted').at(-1)?.mark.tree !== tree)
    return `The harness has not accepted this code. Measure it with \`pawl check\`, or ${UNDO}.`;
  const tests = requiredChecks(context);
  // Tests that are the goal, or that failed before this round, need only have been run.
  const failedBefore = (key: string): boolean =>
    Boolean(
      entriesOf(run, 'check').findLast((check) => check.tree === roundBase(run).tree && check.keys.includes(key))?.exit,
    );
  for (const check of [...until.map((each) => ({ ...each, expect: 'fail' as const })), ...tests]) {
    const result = resultNow(context, check.key);
    const shown = `\`${oneLine(commandFor(check, facts, run.root), 400)}\``;
    if (!result) return `Check it first: ${shown}.`;
    const mayFail = until.some(({ key }) => key === check.key) || failedBefore(check.key);
    if (result.exit !== 0 && !mayFail) return `${shown} fails. Mend that, or ${UNDO}.`;
  }
  const loose = changed.filter((path) => Object.hasOwn(dirty, path));
  return loose.length > 0 ? `Commit it first, so that a later round can be undone alone: ${fewOf(loose)}.` : undefined;
}

export const round: Command = {
  name: 'round',
  effect: ([verb]) => (verb === 'keep' ? 'moves' : 'runs'),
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
    if (!contractOf(run) && measurementsOf(run, 'baseline').length === 0)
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
    if (limit) {
      workspace.record(stopRecords(position, limit));
      return {
        ...stepOutcome(workspace),
        code: 1,
        text: `${lead.join(' ')} Stopped. ${limit} Tell the user where things stand: \`pawl report\`.`,
      };
    }
    return stepOutcome(workspace, { lead, sameStep: step.id });
  },
};
