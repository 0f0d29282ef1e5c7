import { applyToCalls, type Calls, copyOfCalls, noCalls } from '../agents/fold';
import type { GateName, Ledger, RunEntry, RunRecord, Step } from '../ledger/schema';

/** The current step as the ledger has it, which costs no look at the tree. */
export const firstOpenStep = (run: Run): Step | undefined => run.steps.find(({ key }) => !run.closed.has(key));

export const hasGate = ({ gates }: Step, gate: GateName): boolean => gates.some(({ name }) => name === gate);

export const openStepKey = (run: Run): string => firstOpenStep(run)?.key ?? '';

export const stepWith = (run: Run, gate: GateName): Step | undefined => run.steps.find((each) => hasGate(each, gate));

/** A plan's work stays on one branch, once that is chosen. */
export const keepsToBranch = ({ start, steps, closed }: Run): boolean =>
  start.source.kind === 'plan' && (steps[0]?.key !== 'branch' || closed.has('branch'));

/** The id that people know a step by. A task that was amended away keeps its old one. */
export function stepIds(run: Run): (key: string) => string {
  const all = [run.start, ...entriesOf(run, 'amended')].flatMap(({ steps }) => steps);
  const ids = new Map(all.map(({ key, id }) => [key, id]));
  return (key) => ids.get(key) ?? key;
}

// With `--parallel`, each task of a wave is a run of its own in its own worktree, its lane, with all the usual gates.

const waveOf = ({ gates }: Step): string | undefined => gates.find(({ name }) => name === 'lane')?.args[0];

export const joinOf = (run: Run, key: string): RunEntry<'joined'> | undefined =>
  entriesOf(run, 'joined').findLast(({ step }) => step === key);

/** The tasks that run beside this one, itself included, and have not come back yet. */
export const waveAt = (run: Run, step: Step): Step[] =>
  run.steps.filter(
    (each) =>
      waveOf(each) !== undefined &&
      waveOf(each) === waveOf(step) &&
      !run.closed.has(each.key) &&
      !joinOf(run, each.key),
  );

export const openLanes = (run: Run): RunEntry<'lane'>[] =>
  run.phase === 'open' ? entriesOf(run, 'lane').filter(({ step }) => !joinOf(run, step)) : [];

interface State extends Calls {
  id: string;
  start: RunEntry<'started'>;
  phase: 'open' | 'paused' | RunEntry<'ended'>['state'];
  session: string | undefined;
  host: string;
  root: string;
  branch: string | undefined;
  digest: string;
  preamble: string;
  steps: readonly Step[];
  closed: Map<string, RunEntry<'closed'>>;
  log: Map<string, RunEntry[]>;
  /** The number of records. */
  length: number;
  damaged: readonly number[];
}

/** Everything known about a run. It is only ever a fold of the ledger. */
export type Run = Readonly<State>;

export const entriesOf = <Type extends RunRecord['type']>(run: Run, type: Type): readonly RunEntry<Type>[] =>
  (run.log.get(type) ?? []) as RunEntry<Type>[];

export const lastOf = <Type extends RunRecord['type']>(run: Run, type: Type): RunEntry<Type> | undefined =>
  entriesOf(run, type).at(-1);

export const isOpen = (run: Run): boolean => run.phase === 'open';

export const isLive = (run: Run): boolean => isOpen(run) || run.phase === 'paused';

/** `earlier` is a fold of the first of these entries. */
export function fold(id: string, { entries, damaged }: Ledger<RunRecord>, earlier?: Run): Run | undefined {
  if (earlier) return { ...withEntries(earlier, entries.slice(earlier.length)), damaged };
  const [start] = entries;
  if (start?.type !== 'started') return undefined;
  const { session, host, root, branch, steps, preamble, source } = start;
  const opening = { id, start, session, host, root, branch, steps, preamble, digest: source.digest };
  const nothingYet = { closed: new Map(), log: new Map(), length: 0, ...noCalls() };
  return withEntries({ ...opening, ...nothingYet, phase: 'open', damaged }, entries);
}

/** The run as it would be with these records added. */
export const withRecords = (run: Run, records: readonly RunRecord[]): Run =>
  withEntries(
    run,
    records.map((record, n) => ({ ...record, seq: run.length + n, at: '' }) as RunEntry),
  );

function withEntries(run: Run, entries: readonly RunEntry[]): Run {
  if (entries.length === 0) return run;
  const state: State = { ...run, closed: new Map(run.closed), ...copyOfCalls(run), log: new Map(run.log) };
  for (const type of new Set(entries.map((entry) => entry.type))) state.log.set(type, [...entriesOf(run, type)]);
  for (const entry of entries) apply(state, entry);
  return state;
}

function apply(state: State, entry: RunEntry): void {
  state.length++;
  if (!state.log.get(entry.type)?.push(entry)) state.log.set(entry.type, [entry]);
  switch (entry.type) {
    case 'amended':
      Object.assign(state, { digest: entry.digest, preamble: entry.preamble, steps: entry.steps });
      break;
    case 'grown': {
      const { source, goal, preamble, steps, modes, nests = false } = entry;
      state.start = { ...state.start, source, goal, preamble, steps, modes, nests };
      Object.assign(state, { digest: source.digest, preamble, steps });
      break;
    }
    case 'bound':
      Object.assign(state, { session: entry.session, host: entry.host, phase: 'open' });
      if (entry.request) state.start = { ...state.start, request: entry.request };
      break;
    case 'moved':
      Object.assign(state, { root: entry.root, branch: entry.branch });
      if (entry.base) state.start = { ...state.start, base: entry.base };
      break;
    case 'paused':
      if (state.phase === 'open') state.phase = 'paused';
      break;
    case 'ended':
      state.phase = entry.state;
      break;
    case 'closed':
      // Hooks that run together may each close the same step.
      if (!state.closed.has(entry.step)) state.closed.set(entry.step, entry);
      break;
    case 'reopened':
      state.closed.delete(entry.step);
      break;
    default:
      applyToCalls(state, entry);
  }
}

export const isTaskPlan = (run: Run): boolean => run.start.source.kind === 'task-plan';
