import { failureAdvice } from '../../planning/failure-advice';
import { activeRun } from '../../run/facts';
import { pawlCalls } from '../../shell/calls';
import { reaction } from '../reaction';

/** Pawl's own refusals are not failures, `pawl verify` logs its own, and what a reviewer tries is part of its review. */
export const observeFailure = reaction('record', ['after-shell'], ({ command, exit, output, agent }, facts) => {
  if (exit === undefined || !activeRun(facts) || /reviewer/.test(agent?.type ?? '')) return undefined;
  return pawlCalls(command, facts).length > 0
    ? undefined
    : failureAdvice({ command, exit, output, agent: agent?.id }, facts);
});
