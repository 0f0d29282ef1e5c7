import { messageOf } from '../../lib/problem';
import type { Facts } from '../run/facts';
import type { HookEvent } from './event';
import { fit } from './fit';
import type { Decision, Stage } from './reaction';

export interface Decided extends Decision {
  /** What went wrong in reactions that failed. The others still count, so a damaged run does not disarm the guard. */
  readonly failures?: readonly string[];
}

/** Deny beats ask beats allow. When an action is denied, only the denial is said and recorded. */
export function combine(all: readonly Decided[]): Decided {
  const permission = (['deny', 'ask', 'allow'] as const).find((wanted) =>
    all.some((each) => each.permission === wanted),
  );
  const decisions = permission === 'deny' ? all.filter((each) => each.permission === 'deny') : all;
  const joined = (key: 'reason' | 'context' | 'notice' | 'hold'): Decision => {
    const text = [...new Set(decisions.flatMap((each) => each[key] || []))].join('\n');
    return text ? { [key]: text } : {};
  };
  const agentInput = decisions.find((each) => each.agentInput)?.agentInput;
  const adopt = decisions.find((each) => each.adopt)?.adopt;
  return {
    ...(permission && { permission }),
    ...(agentInput && { agentInput }),
    ...(adopt && { adopt }),
    ...(decisions.some((each) => each.endsPrompt) && { endsPrompt: true }),
    ...(decisions.some((each) => each.slow) && { slow: true }),
    ...joined('reason'),
    ...joined('context'),
    ...joined('notice'),
    ...joined('hold'),
    files: decisions.flatMap((each) => each.files ?? []),
    run: decisions.flatMap((each) => each.run ?? []),
    session: decisions.flatMap((each) => each.session ?? []),
    failures: all.flatMap((each) => each.failures ?? []),
  };
}

/** Pure: the same event and facts give the same decision, and nothing is written. */
export function decide(stage: Stage, event: HookEvent, facts: Facts): Decided {
  if (event.part && (event.part === 'tell') !== (stage === 'tell')) return {};
  const reactions = facts.registry.features.flatMap((feature) => feature.reactions ?? []);
  return combine(
    reactions.flatMap((each): Decided[] => {
      try {
        return each.stage === stage ? [fit(each.react(event, facts) ?? {}, facts.host, event)] : [];
      } catch (error) {
        return [{ failures: [messageOf(error)] }];
      }
    }),
  );
}
