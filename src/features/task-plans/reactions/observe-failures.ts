import { reaction } from '../../../core/events/reaction';
import { pawlCalls } from '../../../core/events/shell-calls';
import { activeRun } from '../../../core/run/facts';
import { failureAdvice } from '../failure-advice';

/** Pawl's own refusals are not failures, `pawl verify` logs its own, and what a reviewer tries is part of its review. */
export const observeFailure = reaction('record', ['after-shell'], ({ command, exit, output, agent }, facts) => {
  if (exit === undefined || !activeRun(facts) || /reviewer/.test(agent?.type ?? '')) return undefined;
  return pawlCalls(command, facts).length > 0
    ? undefined
    : failureAdvice({ command, exit, output, agent: agent?.id }, facts);
});
