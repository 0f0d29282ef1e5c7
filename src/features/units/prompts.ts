import type { AgentInput } from '../../core/agents/dispatch';
import type { Facts } from '../../core/run/facts';
import type { Run } from '../../core/run/fold';
import { standingOrders } from './units';

const ORDERS = 'Standing orders, which replace any earlier ones:';

/** The prompt with the run's standing orders at its end, word for word and once. */
export function withOrders(prompt: string, run: Run): string {
  const orders = standingOrders(run);
  const block = `${ORDERS}\n${orders.map((order) => `- ${order}`).join('\n')}`;
  return orders.length === 0 || prompt.endsWith(block) ? prompt : `${prompt}\n\n${block}`;
}

export function briefedAgent(
  role: 'implementer' | 'reviewer',
  description: string,
  path: string,
  run: Run,
  facts: Facts,
): AgentInput {
  const tier = role === 'reviewer' ? 'judgement' : 'code';
  return {
    subagent_type: facts.host.agentType(role),
    model: facts.settings().models[tier] ?? facts.host.models[tier],
    description,
    prompt: withOrders(`Read your brief and follow it:\n${path}`, run),
  };
}

export const dispatchLine = (input: AgentInput, facts: Facts): string =>
  `${facts.host.agentTool} input: ${JSON.stringify(input)}`;
