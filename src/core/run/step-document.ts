import { posix } from 'node:path';
import { compact } from '../../lib/list';
import { digest } from '../../lib/text/digest';
import type { Gate } from '../ledger/schema';
import type { Facts } from './facts';
import { inStep, lastNote, type StepContext } from './gate';

const DOCUMENT_KINDS = ['plan', 'spec', 'skill', 'playbook', 'task-plan', 'file'] as const;
export type DocumentKind = (typeof DOCUMENT_KINDS)[number];

/** What spec-kit, OpenSpec and Kiro keep beside a task list. */
export const companionsOf = (path: string): string[] =>
  ['requirements.md', 'spec.md', 'proposal.md', 'design.md', 'plan.md', ...(path.includes('/') ? ['specs'] : [])]
    .map((name) => posix.join(posix.dirname(path), name))
    .filter((each) => each !== path);

/** `artifact KIND` lets the agent name the file; `artifact PATH…` fixes it. */
export const artifactKind = ({ args }: Gate): DocumentKind | undefined =>
  DOCUMENT_KINDS.find((kind) => kind === (args[0] ?? 'file'));

export const asksForPlan = (gate: Gate): boolean => gate.name === 'artifact' && artifactKind(gate) === 'plan';

export const artifactPaths = (context: StepContext, gate: Gate): readonly string[] =>
  artifactKind(gate) ? compact([inStep(context, 'named').at(-1)?.path]) : gate.args;

/** The document that an approval in this step is about. */
export function stepDocument(context: StepContext): string | undefined {
  const gate = context.step.gates.find(({ name }) => name === 'artifact');
  return gate && artifactPaths(context, gate)[0];
}

/** Ticking a box, or saving with other line ends, does not change a document. */
export const documentDigest = (text: string): string =>
  digest(text.replace(/\r\n?/g, '\n').replace(/^([ \t>]*(?:[-*+]|\d+[.)])[ \t\u00a0]+)\[[xX]\]/gm, '$1[ ]'));

export const digestAt = (facts: Facts, path: string): string => documentDigest(facts.read(path) ?? '');

/** What the user says yes to: the step's document, or else the latest note that describes the proposal. */
export function approvalDigest(context: StepContext): string {
  const path = stepDocument(context);
  return path ? digestAt(context.facts, path) : digest(lastNote(context) ?? '');
}
