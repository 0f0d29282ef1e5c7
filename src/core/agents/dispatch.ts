import { join } from 'node:path';
import type { Facts } from '../run/facts';
import type { Need, NeedKind, StepContext } from '../run/gate';
import type { ModelRole } from '../run/host';
import type { Position } from '../run/position';
import { boundAt, FRESH_FROM_ROUND, implementersOf, roundsUsed } from './rounds';

/** The host's Agent tool input, ready to pass on. */
export interface AgentInput {
  readonly subagent_type: string;
  readonly model: string;
  readonly description: string;
  readonly prompt: string;
}

export interface Assignment {
  readonly context: StepContext;
  readonly need: Need & { readonly kind: NeedKind };
  readonly briefPath: string;
  readonly input: AgentInput;
  /** An earlier implementer that knows the task. */
  readonly resume?: string;
}

function roleFor(context: StepContext, need: Need): ModelRole {
  const { run, step } = context;
  if (need.review) return need.review === 'final' && run.start.source.kind === 'plan' ? 'hardest' : 'judgement';
  if (roundsUsed(context) + 1 >= FRESH_FROM_ROUND) return 'hardest';
  const stuck = implementersOf(context).filter(({ report }) => report?.status === 'BLOCKED').length;
  const ladder: ModelRole[] = ['mechanical', 'code', 'hardest'];
  return ladder[ladder.indexOf(step.implementer ?? 'code') + stuck] ?? 'hardest';
}

/** The subagent that the current step needs, if it needs one. */
export function assignmentAt({ run, current }: Position, facts: Facts): Assignment | undefined {
  if (!current || !(current.need.review || (current.need.work && current.step.implementer))) return undefined;
  const { step, need } = current;
  const context = { run, step, facts };
  const role = roleFor(context, need);
  const model = facts.settings().models[role] ?? facts.host.models[role];
  const briefPath = join(facts.runFolder(run), `${step.id}-${need.kind}.md`);
  const earlier = need.review ? undefined : implementersOf(context).findLast(({ report }) => report);
  // Only a host that reports on its agents gives an id by which one can be reached again.
  const canResume =
    facts.host.can.showAgentResults &&
    earlier?.model === model &&
    roundsUsed(context) + 1 < FRESH_FROM_ROUND &&
    earlier.seq > boundAt(run);
  const input = {
    subagent_type: facts.host.agentType(need.review ? 'reviewer' : 'implementer'),
    model,
    description: need.kind.startsWith(step.id) ? need.kind : `${step.id} ${need.kind}`,
    prompt: `Read your brief and follow it:\n${briefPath}`,
  };
  return { context, need, briefPath, input, ...(canResume && earlier.agent && { resume: earlier.agent }) };
}
