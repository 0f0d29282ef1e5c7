import { markOf } from '../../core/checks/check-record';
import type { RunEntry, RunRecord } from '../../core/ledger/schema';
import type { Mark } from '../../core/run/code';
import type { Facts } from '../../core/run/facts';
import { entriesOf, hasGate, lastOf, type Run } from '../../core/run/fold';
import type { StepContext } from '../../core/run/gate';
import type { Position } from '../../core/run/position';
import { compact, sum } from '../../lib/list';
import { digest } from '../../lib/text/digest';
import { count, fewOf, oneLine } from '../../lib/text/excerpt';
import { contractInForce } from './contract';
import { baselineOf } from './metric';

const PLATEAU = 3;
const DEAD_END = 2 * PLATEAU;
const NOT_REACHED = 'Not reached:';

const newest = <Entry extends { seq: number }>(...entries: (Entry | undefined)[]): Entry | undefined =>
  compact(entries).sort((a, b) => b.seq - a.seq)[0];

const lastSeq = (...entries: ({ seq: number } | undefined)[]): number => newest(...entries)?.seq ?? -1;

const after = <Entry extends { seq: number }>(seq: number, list: readonly Entry[]): Entry[] =>
  list.filter((entry) => entry.seq > seq);

export const promptedSince = (facts: Facts, at: string): boolean =>
  (facts.sessionLog('prompted').at(-1)?.at ?? '') > at;

/** Where the limits are counted from. They start again after a stop only once the user has spoken. */
function renewal(run: Run, facts: Facts): { seq: number; at: string } {
  const stop = entriesOf(run, 'stopped').findLast(({ at }) => promptedSince(facts, at));
  const resumed = stop && entriesOf(run, 'bound').find(({ seq }) => seq > stop.seq);
  return newest<RunEntry>(entriesOf(run, 'contract')[0], resumed, lastOf(run, 'renewed')) ?? run.start;
}

/** The last check whose result had not been seen before, its timings aside. */
function lastNews(run: Run): number {
  const seen = new Map<string, number>();
  for (const { keys, exit, tail, seq } of entriesOf(run, 'check')) {
    const result = `${keys[0]} ${exit} ${tail.replace(/\d+[.:][\d.:]+|\d+ ?m?s\b/g, '').slice(-300)}`;
    if (!seen.has(result)) seen.set(result, seq);
  }
  return [...seen.values()].at(-1) ?? -1;
}

/** The rounds that were undone, or the pushes that were made, since the run last gained anything. */
function fruitless(run: Run, facts: Facts): { seq: number }[] {
  const rounds = entriesOf(run, 'round');
  const kept = rounds.findLast(({ outcome }) => outcome === 'kept');
  const gain = lastSeq(renewal(run, facts), kept, lastOf(run, 'closed'));
  const undone = after(gain, rounds);
  const pushes = after(Math.max(gain, lastNews(run), lastSeq(run.verdicts.at(-1))), entriesOf(run, 'pushed'));
  return undone.length >= pushes.length ? undone : pushes;
}

/** Asks for a new approach, until one has been logged. */
export function plateau(run: Run, facts: Facts): string[] {
  const tries = fruitless(run, facts);
  const reached = tries[Math.floor(tries.length / PLATEAU) * PLATEAU - 1];
  if (!reached || lastSeq(lastOf(run, 'ruling')) > reached.seq) return [];
  return [
    `Plateau: ${tries.length} rounds gained nothing. Choose a different kind of approach, and log it: \`pawl decide "NEW APPROACH" --why "…" --cost "…"\`.`,
  ];
}

/** Everything that has been achieved. Running the same check on the same code again adds nothing. */
export function progressOf(run: Run, facts: Facts): string {
  const results = new Set(entriesOf(run, 'check').map(({ keys, tree, exit }) => `${keys[0]} ${tree} ${exit}`));
  const counts = [run.closed.size, results.size, run.verdicts.length, entriesOf(run, 'round').length];
  return digest(`${facts.workRepo() ? facts.snapshot().tree : ''} ${counts}`);
}

/** When the contract's hours end. */
export function deadlineOf(run: Run, facts: Facts): number | undefined {
  const hours = contractInForce(run)?.hours;
  return hours && Date.parse(renewal(run, facts).at) + hours * 3_600_000;
}

/** Why no further agent may be called: the hours or the tokens are used up. */
export function budgetUsed(run: Run, facts: Facts): string | undefined {
  const { hours = 0, tokens } = contractInForce(run) ?? {};
  if (facts.now > (deadlineOf(run, facts) ?? facts.now)) return `The limit of ${count(hours, 'hour')} is used up.`;
  const calls = after(renewal(run, facts).seq, [...run.dispatches, ...entriesOf(run, 'spent')]);
  const spent = sum(calls.map((call) => call.tokens ?? 0));
  return tokens && spent >= tokens ? `The limit of ${count(tokens, 'token')} is used up.` : undefined;
}

/** Why the contract allows no more work, if it does not. */
export function limitReached({ run, current }: Position, facts: Facts): string | undefined {
  const contract = contractInForce(run);
  if (!contract || !current) return undefined;
  const from = renewal(run, facts);
  const [earlier] = after(from.seq, entriesOf(run, 'stopped'));
  if (earlier) return earlier.reason;
  const { rounds } = contract;
  const overBudget = budgetUsed(run, facts);
  if (overBudget) return overBudget;
  const tries = fruitless(run, facts).length;
  if (tries >= DEAD_END) return `Dead end: ${tries} rounds in a row gained nothing.`;
  // Once the condition holds, the review that follows is not another round.
  const logged = hasGate(current.step, 'review') ? 0 : after(from.seq, entriesOf(run, 'round')).length;
  const used = Math.max(logged, after(from.seq, entriesOf(run, 'pushed')).length);
  return used >= rounds ? `The limit of ${count(rounds, 'round')} is used up.` : undefined;
}

/** The run is paused, not ended, so that the user can take it up in the morning. */
export function stopRecords({ run, current }: Position, why: string) {
  const unmet = contractInForce(run)?.until.map(({ command }) => command) ?? [];
  const short = current?.unmet.some(({ name }) => name === 'condition')
    ? fewOf(unmet)
    : oneLine(current?.step.title ?? '');
  const reason = why.includes(NOT_REACHED) ? why : `${why} ${NOT_REACHED} ${short}.`;
  return [
    { type: 'stopped', step: current?.step.key ?? '', reason },
    { type: 'paused', note: reason },
  ] as const;
}

export function whyStopped(run: Run): string | undefined {
  const stop = lastOf(run, 'stopped');
  return stop && stop.seq > lastSeq(lastOf(run, 'bound')) ? `Stopped. ${oneLine(stop.reason, 400)}` : undefined;
}

/** The code that the round in hand started from. */
export function roundBase(run: Run): Mark {
  const baseline = baselineOf(run);
  // With a harness, only code that it has measured is a place to go back to.
  const openings = baseline ? [baseline] : [entriesOf(run, 'contract')[0], lastOf(run, 'closed')];
  return newest<{ seq: number; mark: Mark }>(...openings, lastOf(run, 'round'))?.mark ?? run.start.base;
}

/** The change that closes a step is a kept round too, logged without a turn of its own. */
export function closingRound({ run, step, facts }: StepContext, evidence: string): RunRecord[] {
  const changed = facts.changedSince(roundBase(run));
  const mark = markOf(facts.snapshot());
  return changed.length > 0
    ? [{ type: 'round', step: step.key, change: `Changed ${fewOf(changed)}`, outcome: 'kept', evidence, mark }]
    : [];
}

export const KEEP = 'commit it and `pawl round keep "WHAT CHANGED"`';
export const UNDO = '`pawl round undo "WHAT WAS TRIED"`';
