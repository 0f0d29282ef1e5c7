import { expect, test } from 'vitest';
import { foldCalls } from '../../src/core/agents/fold.ts';
import { standingReviews } from '../../src/features/reviews/caveats.ts';
import { callMade } from '../../src/features/reviews/pending-call.ts';
import { upgradeRunCall, upgradeSessionCall } from '../../src/features/reviews/upgrade.ts';

const folded = (records, upgrade) =>
  foldCalls(records.flatMap((record) => upgrade?.(record) ?? record).map((record, seq) => ({ ...record, seq })));

test("format 1's verifiers and owners become agent calls, whichever record came first", () => {
  const calls = folded(
    [
      { type: 'errand', call: 'c1', kind: 'verify', subject: 'brief.md' },
      { type: 'errand-answered', agent: 'v', pass: false, proof: 'Measured' },
      { type: 'errand-linked', call: 'c1', agent: 'v' },
      { type: 'errand-answered', agent: 'v', pass: true },
      { type: 'errand', call: 'c2', kind: 'unit', subject: 'tax', resumes: 'o' },
      { type: 'errand-answered', agent: 'o', status: 'DONE' },
      { type: 'errand-answered', agent: 'o', text: 'Bye' },
    ],
    upgradeRunCall,
  );
  expect(calls).toMatchObject([
    { subject: 'brief.md', agent: 'v', report: { pass: false, proof: 'Measured' } },
    { subject: 'tax', agent: 'o', report: { status: 'DONE' } },
  ]);
});

test("format 1's reviewer outside a run becomes one too", () => {
  const briefed = { type: 'briefed', call: 'c', root: '/p', mark: {}, paths: ['auth.js'] };
  expect(folded([briefed, { ...briefed, agent: 'r' }], upgradeSessionCall)).toMatchObject([
    { agent: 'r', covers: { root: '/p', paths: ['auth.js'] } },
  ]);
});

test('a call keeps its cost, which a background agent gives after its id', () => {
  const linked = { type: 'linked', call: 'c', agent: 'a' };
  expect(folded([{ type: 'dispatched', call: 'c' }, linked, { ...linked, tokens: 110, ms: 2264 }])).toMatchObject([
    { agent: 'a', tokens: 110, ms: 2264 },
  ]);
});

test('a call that Pawl makes itself is recorded and answered with no host event', () => {
  const pending = { record: { type: 'dispatched', step: 'final', review: 'final', tree: 't' } };
  const facts = { snapshot: () => ({ tree: 't', head: 'h' }) };
  const answer = { agent: 'own-1', model: 'opus', message: '**Critical:** a.js:1 Lost.\nVERDICT: pass', tokens: 9 };
  expect(folded(callMade(pending, answer, facts))).toMatchObject([
    { agent: 'own-1', model: 'opus', tokens: 9, report: { pass: false, tree: 't' } },
  ]);
});

test('the failed review of an abandoned run stands until other code has been reviewed', () => {
  const failed = { step: 's', review: 'final', tree: 'a', seq: 1, findings: [{ severity: 'critical', text: 'Lost.' }] };
  const standing = (...verdicts) =>
    standingReviews(
      { phase: 'abandoned', start: {}, closed: new Map(), log: new Map(), verdicts },
      { probe: { runsBefore: () => [] } },
    );
  expect(standing(failed)).toEqual(['The final review failed: [critical] Lost.']);
  expect(standing(failed, { ...failed, seq: 2, tree: 'b', pass: true })).toEqual([]);
});
