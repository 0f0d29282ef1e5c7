import { dispatchLine, pointerTo, wholeBrief } from '../../core/agents/dispatch';
import type { HookEvent } from '../../core/events/event';
import { type Decision, deny } from '../../core/events/reaction';
import type { Facts } from '../../core/run/facts';
import { entriesOf, openStepKey, type Run } from '../../core/run/fold';
import { digest } from '../../lib/text/digest';
import { fewOf, oneLine } from '../../lib/text/excerpt';
import { briefedAgent, coordinates, haltReason, withOrders } from '../pull-requests/coordination';
import { receiptOf } from '../reviews/pending-call';
import { gapsIn, onlyBrief, readBrief } from './brief';
import { type Briefed, briefPathOf, type Unit, unitName, unitRecord, unitsOf } from './units';

type Spawn = HookEvent<'before-agent'>;

const MAX_OWNERS = 3;
/** These agents only read, so they need no brief. */
const READERS = /^(pawl:)?(explore|explorer|plan|reviewer|comment-sicko)$/i;

function callRecord(run: Run, { call, resumes: agent, model }: Spawn, kind: 'verify' | 'unit', subject: string) {
  return {
    type: 'dispatched',
    step: openStepKey(run),
    call,
    kind,
    subject,
    agent,
    model,
    prompt: '',
    tree: '',
  } as const;
}

const addingOrders = (prompt: string, { prompt: given }: Spawn, run: Run): Decision =>
  withOrders(prompt, run) === given ? {} : { agentInput: { prompt: withOrders(prompt, run) } };

/** The brief is all that a verifier is told, and it is always a fresh agent that cannot edit. */
function verifierSpawn(event: Spawn, run: Run, facts: Facts): Decision | undefined {
  const brief = entriesOf(run, 'verification').findLast(({ path }) => event.prompt.includes(path));
  if (event.resumes) {
    const isVerifier = run.dispatches.some(({ kind, agent }) => kind === 'verify' && agent === event.resumes);
    const way = '`pawl pr verify` or `pawl unit verify` gives the dispatch.';
    return brief || isVerifier ? deny(`A verifier is a fresh agent that hears only its brief. ${way}`) : undefined;
  }
  if (!brief) return undefined;
  if (event.agent) return deny('Only the top-level agent dispatches a verifier. Ask for one in your report.');
  const input = briefedAgent('reviewer', `verify ${brief.subject}`, brief.path, run, facts);
  const call = callRecord(run, event, 'verify', brief.path);
  if (!facts.host.can.rewriteInput)
    return event.prompt.trim() === input.prompt
      ? { run: [{ ...call, mustRead: { path: brief.path, code: receiptOf(brief.path, brief.head) } }] }
      : deny(`A verifier is told only where its brief is.\n${dispatchLine(input, facts)}`);
  const prompt = withOrders(wholeBrief(brief.path, facts.read(brief.path) ?? ''), run);
  return { agentInput: { ...input, ...(event.model && { model: event.model }), prompt }, run: [call] };
}

/** Why a unit gets no further owner, if it does not. */
export function whyNotSent({ name, state, calls }: Unit, resuming = false): string | undefined {
  if (state === 'done' || state === 'dropped') return `${name} is ${state}. New work is a new unit: \`pawl unit add\`.`;
  // A spawn that the host never started has no agent, and is no attempt.
  const owners = new Set(calls.flatMap(({ agent }) => agent ?? [])).size;
  return !resuming && owners >= MAX_OWNERS
    ? `${name} has had ${MAX_OWNERS} owners. Split it into new units, and \`pawl unit drop ${name} "REASON"\`.`
    : undefined;
}

const pathsOf = (brief: Readonly<Record<string, string>>): string[] =>
  (brief.paths ?? '')
    .split(/[\s,;`"']+/, 200)
    .flatMap((word) =>
      /\w[./]/.test(word) && !/^\w+\.$/.test(word) ? [word.replace(/^\.\/|\*.*|\/$/g, '').replace(/\/$/, '')] : [],
    );

/** A warning for the coordinator, if a running unit may change the same paths. */
function overlap({ name, brief }: Briefed, run: Run): string {
  const nested = (a: string, b: string): boolean => `${a}/`.startsWith(`${b}/`) || `${b}/`.startsWith(`${a}/`);
  const shares = (other: Unit): boolean => pathsOf(other.brief).some((a) => pathsOf(brief).some((b) => nested(a, b)));
  const others = unitsOf(run).filter((unit) => unit.state === 'running' && unit.name !== name && shares(unit));
  const names = fewOf(others.map((unit) => unit.name));
  return names && `${name} shares paths with ${names}, still running. Expect conflicts.`;
}

/** A whole brief in the prompt itself makes a unit, at no extra turn. */
function writtenUnit(event: Spawn, run: Run, facts: Facts): Decision {
  const fields = readBrief(event.prompt);
  const gaps = gapsIn(fields);
  const way = 'Give each a line that begins with its label and a colon, or use `pawl unit add`.';
  if (gaps.length > 0) return deny(`Not dispatched. The brief lacks: ${gaps.join(', ')}. ${way}`);
  const name =
    unitName(fields.unit ?? '') ||
    `${unitName(fields.goal ?? '').slice(0, 24)}-${digest(`${fields.goal} ${fields.paths}`).slice(0, 4)}`;
  const known = unitsOf(run).find((unit) => unit.name === name);
  const refusal = known && whyNotSent(known);
  if (refusal) return deny(refusal);
  const branch = fields.branch?.match(/[^\s`"']+/)?.[0] ?? known?.branch ?? `unit/${name}`;
  const unit = { name, branch, brief: onlyBrief(fields) };
  const where = `You own unit ${name}. Commit any change on the branch ${branch}, in a git worktree of your own.`;
  return {
    ...addingOrders(`${event.prompt}\n\n${where}`, event, run),
    context: `That is unit ${name}. ${overlap(unit, run)}`.trim(),
    run: [unitRecord(unit, run, facts), callRecord(run, event, 'unit', name)],
  };
}

function ownerSpawn(event: Spawn, run: Run, facts: Facts): Decision {
  const halt = haltReason(run);
  // A message is how a running owner is told to stop.
  if (halt && !event.resumes) return deny(`The run is halted: ${oneLine(halt)} \`pawl unit go\` lifts that.`);
  const unit = unitsOf(run).find(({ name, calls }) =>
    event.resumes
      ? calls.some(({ agent }) => agent === event.resumes)
      : event.prompt.includes(briefPathOf(run, name, facts)),
  );
  if (!unit || event.agent)
    return event.resumes || event.agent || READERS.test(event.type)
      ? addingOrders(event.prompt, event, run)
      : writtenUnit(event, run, facts);
  const atWork =
    event.resumes !== undefined && !unit.calls.some(({ agent, report }) => agent === event.resumes && report);
  // A message to an owner that is still at work is not recorded, so its time limit and the audit run on.
  if (atWork) return addingOrders(event.prompt, event, run);
  const refusal = whyNotSent(unit, event.resumes !== undefined);
  if (refusal) return deny(refusal);
  const path = briefPathOf(run, unit.name, facts);
  const brief = facts.host.can.rewriteInput && facts.read(path);
  const prompt = brief ? event.prompt.replace(pointerTo(path), () => wholeBrief(path, brief)) : event.prompt;
  const [context, call] = [overlap(unit, run), callRecord(run, event, 'unit', unit.name)];
  return { ...addingOrders(prompt, event, run), ...(context && { context }), run: [call] };
}

export function decideSpawn(event: Spawn, run: Run, facts: Facts): Decision | undefined {
  const verifier = verifierSpawn(event, run, facts);
  if (verifier || !coordinates(run)) return verifier;
  const ownReview = event.prompt.includes(run.id) && /-review\.md\b/.test(event.prompt);
  return ownReview ? undefined : ownerSpawn(event, run, facts);
}
