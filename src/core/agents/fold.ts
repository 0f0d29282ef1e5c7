import type { RunEntry } from '../ledger/schema';

/** One request to a subagent, with its answer once the host has shown it. */
export interface Dispatch extends Omit<RunEntry<'dispatched'>, 'type'> {
  readonly agent?: string;
  readonly report?: RunEntry<'reported'>;
}

export type Verdict = Omit<RunEntry<'verdict'>, 'type'>;

/** The part of a run that its agent calls make. */
export interface Calls {
  dispatches: Dispatch[];
  verdicts: Verdict[];
}

type State = Calls & { readonly log: ReadonlyMap<string, readonly RunEntry[]> };

export const noCalls = (): Calls => ({ dispatches: [], verdicts: [] });

export const copyOfCalls = ({ dispatches, verdicts }: Calls): Calls => ({
  dispatches: [...dispatches],
  verdicts: [...verdicts],
});

export function applyToCalls(state: State, entry: RunEntry): void {
  switch (entry.type) {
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
  const reports = (state.log.get('reported') ?? []) as RunEntry<'reported'>[];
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
