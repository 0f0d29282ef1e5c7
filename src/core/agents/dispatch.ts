import { join } from 'node:path';
import type { Facts } from '../run/facts';
import type { Need, StepContext } from '../run/gate';
import type { ModelRole } from '../run/host';
import type { Position } from '../run/position';
import type { AgentCall } from './fold';
import { boundAt, FRESH_FROM_ROUND, implementersOf, partsLeft, reviewersOf, roundsUsed } from './rounds';

export type Role = 'implementer' | 'reviewer';

/** The host's Agent tool input, ready to pass on. */
export interface AgentInput {
  readonly subagent_type: string;
  /** Absent where the agent is to run on the caller's model. */
  readonly model?: string;
  readonly description: string;
  readonly prompt: string;
}

/** The call that the current step is waiting for. */
export interface Assignment {
  readonly role: Role;
  readonly tier: ModelRole;
  /** Which share of a large change it is for, from 1. */
  readonly part: number;
  readonly briefPath: string;
  readonly input: AgentInput;
  /** An earlier implementer that knows the task. */
  readonly resume: string | undefined;
}

export function agentInput(role: Role, tier: ModelRole, description: string, prompt: string, facts: Facts): AgentInput {
  const model = facts.host.agentModel(facts.settings().models[tier] ?? facts.host.models[tier]);
  return { subagent_type: facts.host.agentType(role), ...(model && { model }), description, prompt };
}

/** What the caller passes on. It is short, because the caller pays for each word twice. */
export const pointerTo = (briefPath: string): string => `Read your brief and follow it:\n${briefPath}`;

/** What the hook puts in the pointer's place. */
export const wholeBrief = (briefPath: string, brief: string): string =>
  `Follow this brief. It is whole, so you need not open its copy:\n${briefPath}\n\n${brief}`;

export const dispatchLine = (input: AgentInput, facts: Facts): string =>
  `${facts.host.agentTool} input: ${JSON.stringify(facts.host.agentArguments(input))}`;

function tierFor(context: StepContext, need: Need): ModelRole {
  const { run, step } = context;
  if (need.review) return need.review === 'final' && run.start.source.kind === 'plan' ? 'hardest' : 'judgement';
  if (roundsUsed(context) + 1 >= FRESH_FROM_ROUND) return 'hardest';
  const stuck = implementersOf(context).filter(({ report }) => report?.status === 'BLOCKED').length;
  const ladder: ModelRole[] = ['mechanical', 'code', 'hardest'];
  return ladder[ladder.indexOf(step.implementer ?? 'code') + stuck] ?? 'hardest';
}

/** The first share that no reviewer has yet, else the first that has no pass. */
function partDue(context: StepContext, { review }: Need): number {
  if (!review) return 1;
  const { tree } = context.facts.snapshot();
  const left = partsLeft(context, review, tree);
  const out = reviewersOf(context, review, tree).flatMap(({ part, report }) => (report ? [] : [part?.n]));
  return left.find((n) => !out.includes(n)) ?? left[0] ?? 1;
}

/** An implementer goes on with its own task, until the rounds call for a fresh one or for another model. */
export const mayResume = (context: StepContext, earlier: AgentCall, model = ''): boolean =>
  earlier.model === model && roundsUsed(context) + 1 < FRESH_FROM_ROUND;

type Standing = Pick<Position, 'run' | 'current'>;

/** The agent that the current step needs, if it needs one. */
export function assignmentAt({ run, current }: Standing, facts: Facts, share?: number): Assignment | undefined {
  if (!current || !(current.need.review || (current.need.work && current.step.implementer))) return undefined;
  const { step, need } = current;
  const context = { run, step, facts };
  const [role, tier] = [need.review ? 'reviewer' : 'implementer', tierFor(context, need)] as const;
  const part = share ?? partDue(context, need);
  const briefPath = join(facts.runFolder(run), `${step.id}-${part > 1 ? `part-${part}-` : ''}${need.kind}.md`);
  const name = need.kind.startsWith(step.id) ? need.kind : `${step.id} ${need.kind}`;
  const input = agentInput(role, tier, part > 1 ? `${name}, part ${part}` : name, pointerTo(briefPath), facts);
  const earlier = need.review ? undefined : implementersOf(context).findLast(({ report }) => report);
  const canResume = facts.host.can.continueAgents && earlier && mayResume(context, earlier, input.model);
  const resume = canResume && earlier.seq > boundAt(run) ? earlier.agent : undefined;
  return { role, tier, part, briefPath, input, resume };
}

/** Whether one of the current step's agents is still out, so that there is nothing to announce yet. */
export function agentsStillOut({ run, current }: Position, facts: Facts): boolean {
  const calls = run.dispatches.filter(
    ({ step, subject, seq }) => step === current?.step.key && !subject && seq > boundAt(run),
  );
  const latest = calls.at(-1);
  if (!latest?.part) return latest?.agent !== undefined && !latest.report;
  const ofPart = new Map(calls.flatMap((call) => (call.tree === facts.snapshot().tree ? [[call.part?.n, call]] : [])));
  return [...ofPart.values()].some(({ report }) => !report);
}
