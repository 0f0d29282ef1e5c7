import type { Ledger } from '../../system/ledger/file';
import type { Step } from '../ledger/parts';
import type { RunEntry, RunRecord } from '../ledger/schema';

/** One request to a subagent, with its answer once the host has shown it. */
export interface Dispatch extends Omit<RunEntry<'dispatched'>, 'type'> {
  readonly agent?: string;
  readonly report?: RunEntry<'reported'>;
}

export type Verdict = Omit<RunEntry<'verdict'>, 'type'>;

interface State {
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
  dispatches: Dispatch[];
  verdicts: Verdict[];
  log: Map<string, RunEntry[]>;
  /** The number of records. */
  length: number;
  damaged: readonly number[];
}

/** Everything known about a run. It is only ever a fold of the ledger. */
export type Run = Readonly<State>;

export const entriesOf = <Type extends RunRecord['type']>(run: Run, type: Type): readonly RunEntry<Type>[] =>
  (run.log.get(type) ?? []) as RunEntry<Type>[];

export const isOpen = (run: Run): boolean => run.phase === 'open';

export const isLive = (run: Run): boolean => isOpen(run) || run.phase === 'paused';

/** `earlier` is a fold of the first of these entries. */
export function fold(id: string, { entries, damaged }: Ledger<RunRecord>, earlier?: Run): Run | undefined {
  if (earlier) return { ...withEntries(earlier, entries.slice(earlier.length)), damaged };
  const [start] = entries;
  if (start?.type !== 'started') return undefined;
  const { session, host, root, branch, steps, preamble, source } = start;
  const state: State = {
    id,
    start,
    phase: 'open',
    session,
    host,
    root,
    branch,
    steps,
    preamble,
    digest: source.digest,
    damaged,
    closed: new Map(),
    dispatches: [],
    verdicts: [],
    log: new Map(),
    length: 0,
  };
  for (const entry of entries) apply(state, entry);
  return state;
}

/** The run as it would be with these records added. */
export const withRecords = (run: Run, records: readonly RunRecord[]): Run =>
  withEntries(
    run,
    records.map((record, n) => ({ ...record, seq: run.length + n, at: '' })),
  );

function withEntries(run: Run, entries: readonly RunEntry[]): Run {
  if (entries.length === 0) return run;
  const state: State = {
    ...run,
    closed: new Map(run.closed),
    dispatches: [...run.dispatches],
    verdicts: [...run.verdicts],
    log: new Map(run.log),
  };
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
    case 'verdict':
      state.verdicts.push(entry);
      break;
    case 'dispatched':
      if (!state.dispatches.slice(-20).some(({ call }) => call === entry.call)) state.dispatches.push(entry);
      break;
    case 'linked':
      link(state, entry);
      break;
    case 'reported':
      answer(state, entry);
      break;
  }
}

function link(state: State, { call, agent }: RunEntry<'linked'>): void {
  const index = state.dispatches.findLastIndex((dispatch) => dispatch.call === call);
  const dispatch = state.dispatches[index];
  if (!dispatch || dispatch.agent) return;
  state.dispatches[index] = { ...dispatch, agent };
  // A foreground agent reports before the host says which call started it.
  const reports = entriesOf(state, 'reported');
  for (const report of reports.slice(reports.findLastIndex(({ seq }) => seq < dispatch.seq) + 1)) {
    if (report.agent === agent) answer(state, report);
  }
}

function answer(state: State, report: RunEntry<'reported'>): void {
  const index = state.dispatches.findLastIndex(({ agent }) => agent === report.agent);
  const dispatch = state.dispatches[index];
  if (!dispatch) return;
  const { step, review, report: earlier } = dispatch;
  // A reviewer's first verdict stands, and an implementer's status is not erased by a later message without one.
  if (review ? earlier?.pass !== undefined : earlier?.status && !report.status) return;
  state.dispatches[index] = { ...dispatch, report };
  const { pass, findings, text, tree, head, seq, at, agent } = report;
  if (review && pass !== undefined && tree === dispatch.tree) {
    // The reviewer may have reported this very verdict, not knowing that the host would show it.
    state.verdicts = state.verdicts.filter(
      (each) =>
        !(each.source === 'reported' && each.seq > dispatch.seq && each.review === review && each.pass === pass),
    );
    state.verdicts.push({ step, review, pass, findings, text, tree, head, seq, at, source: 'observed', by: agent });
  }
}
