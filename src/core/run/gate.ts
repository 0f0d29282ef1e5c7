import type { Approved, Gate, GateName, Review, RunEntry, RunRecord, Step, StepKind } from '../ledger/schema';
import type { Mark } from './code';
import type { Facts } from './facts';
import { entriesOf, type Run } from './fold';

export const CLOSING_KEY = 'final';

/** Any run that changed code ends with green and review, whatever its source declares. Earlier evidence counts. */
export const closingStep: Step = {
  key: CLOSING_KEY,
  id: CLOSING_KEY,
  kind: 'check',
  title: 'Check and review the final code',
  text: '',
  gates: [gate('repair'), gate('green'), gate('review', 'final')],
  whenChanged: true,
};

export interface StepContext {
  readonly run: Run;
  readonly step: Step;
  readonly facts: Facts;
}

/** What the current step is waiting for, as `pawl next --json` names it. */
export type NeedKind =
  StepKind | 'fix' | 'ruling' | 'review' | 'missing' | 'blocked' | 'unverified' | `${Review}-review`;

/** What a step still needs, and who can supply it. */
export interface Need {
  /** Each line names the next command. */
  readonly missing: readonly string[];
  /** The step's kind while this is needed, where that is not its own. */
  readonly kind?: NeedKind;
  /** Tells this need from the gate's others, so that no code has to read `missing`. The gate's name by default. */
  readonly code?: string;
  /** An agent is at work on it, so nobody else has anything to do. */
  readonly running?: boolean;
  /** Only the user can supply it. */
  readonly user?: boolean;
  /** The code has to change: an implementer's job where the step has one. */
  readonly work?: boolean;
  readonly review?: Review;
  /** A check for the controller to run. */
  readonly command?: string;
  /** Later gates say nothing useful until this one holds. */
  readonly alone?: boolean;
  /** The code of another need that the same command meets, which then goes unsaid. */
  readonly covers?: string;
  /** What the user's yes records, where that is not an approval of the step. */
  readonly approves?: readonly RunRecord[];
  /** The gate that a waiver lifts, where that is not the one that asks. */
  readonly waives?: string;
}

export interface GateRule {
  readonly name: GateName;
  /** When it holds, for the manual. Only gates that have this may be declared in a playbook. */
  readonly holds?: string;
  /** `pawl skip` lifts it. Any other gate can only be waived, by the user. */
  readonly skippable?: boolean;
  /** It is not looked at while an earlier gate of the step is unmet. */
  readonly last?: boolean;
  /** No step declares it: it comes after this gate wherever that is, and is lifted with it. */
  readonly follows?: GateName;
  readonly need: (context: StepContext, gate: Gate) => Need | undefined;
  /** What the step's closing record should say of this gate, and any records to go before it. */
  readonly onClose?: (
    context: StepContext,
    gate: Gate,
  ) => { unchecked?: boolean; approved?: Approved; records?: RunRecord[] } | undefined;
}

export function gate(name: GateName, ...args: string[]): Gate {
  return { name, args };
}

/** One name per gate of a step: a task has two review gates, and a waiver lifts only one. */
export const gateId = ({ name, args }: Gate): string => (name === 'review' ? `review ${args[0]}` : name);

type OfStep = Extract<RunRecord, { step: string }>['type'];

export const inStep = <Type extends OfStep>({ run, step }: StepContext, type: Type): RunEntry<Type>[] =>
  entriesOf(run, type).filter((entry) => (entry as { step?: string }).step === step.key);

export const lastNote = (context: StepContext): string | undefined => inStep(context, 'noted').at(-1)?.text;

/** The code as it stood when the step began. */
export function stepBase({ run, step }: StepContext): Mark {
  const own = run.closed.get(step.key)?.seq ?? Number.POSITIVE_INFINITY;
  const began = entriesOf(run, 'moved').findLast(({ base }) => base)?.seq ?? 0;
  return entriesOf(run, 'closed').findLast(({ seq }) => seq < own && seq > began)?.mark ?? run.start.base;
}

export const isWaived = (context: StepContext, id: string): boolean =>
  inStep(context, 'waived').some((waiver) => waiver.gate === id);

export const isSkipped = (context: StepContext, id: string): boolean =>
  inStep(context, 'skipped').some(({ gates }) => gates.includes(id));

/** Whether the controller has noted or ruled something in this step since record `seq`. */
export const answeredSince = (context: StepContext, seq: number): boolean =>
  [...inStep(context, 'noted'), ...inStep(context, 'ruling')].some((entry) => entry.seq > seq);

/** A task that only verifies has changed nothing, so there is nothing to see fail or to review. */
export const onlyChecked = (context: StepContext): boolean =>
  context.step.checksOnly === true && context.facts.changedSince(stepBase(context)).length === 0;

export type Move = 'user' | 'wait' | 'reviewer' | 'implementer' | 'agent';

/** Whose move it is. `agent` is the one that holds the run. */
export function moveOf(step: Step, need: Need): Move {
  if (need.user) return 'user';
  if (need.running) return 'wait';
  if (need.review) return 'reviewer';
  return need.work && step.implementer ? 'implementer' : 'agent';
}
