import { type AgentInput, agentInput, pointerTo, type Role } from '../../core/agents/dispatch';
import type { Facts } from '../../core/run/facts';
import { hasGate, lastOf, type Run } from '../../core/run/fold';

// What a coordinator imposes on verifiers and merges as well as on the owners of its units.

const ORDERS = 'Standing orders, which replace any earlier ones:';

/** A run coordinates if one of its steps waits for units, so a project's own playbook can too. */
export const coordinates = (run: Run): boolean =>
  run.start.source.kind === 'playbook' && run.steps.some((each) => hasGate(each, 'units'));

export const standingOrders = (run: Run): readonly string[] => lastOf(run, 'orders')?.orders ?? [];

export const haltReason = (run: Run): string => lastOf(run, 'halted')?.reason ?? '';

/** The prompt with the run's standing orders at its end, word for word and once. */
export function withOrders(prompt: string, run: Run): string {
  const orders = standingOrders(run);
  const block = `${ORDERS}\n${orders.map((order) => `- ${order}`).join('\n')}`;
  return orders.length === 0 || prompt.endsWith(block) ? prompt : `${prompt}\n\n${block}`;
}

export const briefedAgent = (role: Role, description: string, path: string, run: Run, facts: Facts): AgentInput =>
  agentInput(role, role === 'reviewer' ? 'judgement' : 'code', description, withOrders(pointerTo(path), run), facts);
