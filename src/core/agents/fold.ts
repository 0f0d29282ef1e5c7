import type { RunEntry } from '../ledger/schema';

type Report = RunEntry<'reported'>;

/** One request to an implementer, a reviewer, a verifier or a unit's owner, with its answer once there is one. */
export interface AgentCall extends Omit<RunEntry<'dispatched'>, 'type'> {
  readonly report?: Report;
  readonly tokens?: number;
  readonly ms?: number;
}

export type Verdict = Omit<RunEntry<'verdict'>, 'type'>;

export interface Calls {
  dispatches: AgentCall[];
  /** On the steps' own work. A verifier's verdict is read from its call. */
  verdicts: Verdict[];
}

export const noCalls = (): Calls => ({ dispatches: [], verdicts: [] });

export const copyOfCalls = ({ dispatches, verdicts }: Calls): Calls => ({
  dispatches: [...dispatches],
  verdicts: [...verdicts],
});

/** Whether the call asks for a verdict. */
export const judges = ({ review, kind }: Pick<AgentCall, 'review' | 'kind'>): boolean =>
  review !== undefined || kind === 'verify';

export function applyToCalls(calls: Calls & { log: ReadonlyMap<string, readonly RunEntry[]> }, entry: RunEntry): void {
  if (entry.type === 'verdict' && !entry.subject) calls.verdicts.push(entry);
  // A host may send one event twice.
  if (entry.type === 'dispatched' && !calls.dispatches.slice(-20).some(({ call }) => call === entry.call))
    calls.dispatches.push(entry);
  if (entry.type === 'linked') link(calls, entry, (calls.log.get('reported') ?? []) as Report[]);
  if (entry.type === 'reported') answer(calls, entry);
}

function link(calls: Calls, { call, agent, tokens, ms }: RunEntry<'linked'>, reports: readonly Report[]): void {
  const index = calls.dispatches.findLastIndex((each) => each.call === call);
  const known = calls.dispatches[index];
  if (!known) return;
  calls.dispatches[index] = { ...known, agent: known.agent ?? agent, ...(tokens && { tokens }), ...(ms && { ms }) };
  if (known.agent) return;
  // A foreground agent reports before the host says which call started it.
  for (const report of reports.slice(reports.findLastIndex(({ seq }) => seq < known.seq) + 1))
    if (report.agent === agent) answer(calls, report);
}

function answer(calls: Calls, report: Report): void {
  const index = calls.dispatches.findLastIndex(({ agent }) => agent === report.agent);
  const call = calls.dispatches[index];
  if (!call || report.sentBack || (call.tree && !report.tree)) return;
  const { step, review, tree, covers, part, unshown, report: earlier } = call;
  // A first verdict stands, so nobody can talk an agent into another. Nor does a later message erase a status.
  if (judges(call) ? earlier?.pass !== undefined : earlier?.status && !report.status) return;
  const { pass, findings, text, head, seq, at, agent: by, next } = report;
  calls.dispatches[index] =
    next && review === 'spec' ? { ...call, review: next, kind: `${next}-review` } : { ...call, report };
  // An edit under review voids a pass. It must not void a failure, which belongs to the code that was handed over.
  if (!review || pass === undefined || (pass && report.tree !== tree)) return;
  // The reviewer may have reported this very verdict, not knowing that the host would show it.
  calls.verdicts = calls.verdicts.filter(
    (each) =>
      !(each.source === 'reported' && each.seq > call.seq && each.review === review && each.pass === pass) ||
      each.part?.n !== part?.n,
  );
  const shown = { ...(covers && { covers }), ...(part && { part }), ...(unshown && { unshown }) };
  calls.verdicts.push({ step, review, pass, findings, text, tree, head, seq, at, source: 'observed', by, ...shown });
}

/** The calls among records that are in no run. */
export function foldCalls(entries: readonly RunEntry<'dispatched' | 'linked' | 'reported'>[]): AgentCall[] {
  const reports: Report[] = [];
  const calls = { ...noCalls(), log: new Map([['reported', reports]]) };
  for (const entry of entries.toSorted((a, b) => a.seq - b.seq)) {
    if (entry.type === 'reported') reports.push(entry);
    applyToCalls(calls, entry);
  }
  return calls.dispatches;
}
