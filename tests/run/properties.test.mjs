import fc from 'fast-check';
import { expect, test } from 'vitest';
import { registry } from '../../src/app/registry.ts';
import { fold, hasGate, withRecords } from '../../src/core/run/fold.ts';
import { locate } from '../../src/core/run/position.ts';
import { viewOf } from '../../src/core/run/view.ts';
import { userRecords } from '../../src/features/consent/consent.ts';
import { finalStep, taskStep } from '../../src/features/plans/steps.ts';
import { sortEdits } from '../../src/features/proof/edits.ts';
import { proofRecord } from '../../src/features/proof/gates.ts';
import { beforeAgent } from '../../src/features/reviews/reactions/admit-agents.ts';
import { afterAgent, agentStop } from '../../src/features/reviews/reactions/observe-agents.ts';
import { fakeWorld } from '../core/world.ts';

const TEST = { name: 'test', kind: 'test', command: 'npm test', key: 'npm test', dir: '.', source: 'npm', jobs: [] };
const OUTCOMES = { 0: 'passed', 1: 'failed', 127: 'not-installed' };

function changeBetween(from, to) {
  const diff = `diff --git a/a.js b/a.js\n--- a/a.js\n+++ b/a.js\n@@ -1 +1 @@\n-${from}();\n+${to}();\n`;
  const same = from === to;
  return { diff: same ? '' : diff, files: same ? [] : [{ path: 'a.js', status: 'modified' }], unread: [] };
}

/** The engine and the agent hooks over an imaginary repository, with a witness that notes what really happened. */
function simulate() {
  const code = { tree: 't0', committed: 't0', edits: 0 };
  const witness = { passedOn: new Set(), guarded: new Set(), reviews: [], failures: [], waived: false };
  const entries = [];
  let run;
  // The core's world never commits and keeps its ledger to itself, so those two parts are replaced.
  const { facts } = fakeWorld(registry.features);
  const blank = facts.snapshot();
  const dirty = () => (code.tree === code.committed ? {} : { 'a.js': code.tree });
  const change = (from, to = code) => changeBetween(from.tree, to.tree);
  Object.assign(facts, {
    run: () => run,
    position: () => locate(run, facts),
    snapshot: () => ({ ...blank, head: code.committed, tree: code.tree, dirty: dirty() }),
    changedSince: (mark) => change(mark).files.map(({ path }) => path),
  });
  Object.assign(facts.probe, {
    change,
    edits: (from, to) => sortEdits(change(from, to), () => ''),
    findChecks: () => [TEST],
    ...Object.fromEntries(
      ['runsBefore', 'commitsSince', 'leftOut', 'comments', 'hiddenByName'].map((name) => [name, () => []]),
    ),
    ...Object.fromEntries(['isDriven', 'mayRestOnIgnored', 'usesNewNames'].map((name) => [name, () => false])),
    hadTests: () => true,
  });
  const [IMPLEMENTER, REVIEWER] = ['implementer', 'reviewer'].map(facts.host.agentType);
  const record = (records = []) => {
    for (const each of records) entries.push({ ...each, seq: entries.length, at: '' });
    run = run ? withRecords(run, records) : fold('the-run', { entries: [...entries], damaged: [] });
  };
  const settle = () => record(facts.position().pending);
  const task = (id) =>
    taskStep({ id, ids: [id], title: id, text: id, files: [], checks: [], reds: [] }, [], { facts, modes: [] });
  const steps = [task('1'), task('2'), finalStep([], true, [])];
  const start = { source: { kind: 'plan', name: 'p.md' }, root: facts.cwd, branch: 'work', base: facts.snapshot() };
  record([
    { type: 'started', ...start, steps, goal: '', preamble: '', host: 'fake', modes: [], byproducts: [] },
    { type: 'checks-chosen', from: '.', checks: [TEST] },
  ]);

  const step = () => facts.position().current?.step.key ?? '';
  const edit = () => Object.assign(code, { tree: `t${++code.edits}` });
  const commit = () => Object.assign(code, { committed: code.tree });
  function check(key, exit) {
    if (key === 'npm test' && exit === 0) witness.passedOn.add(code.tree);
    if (key === 'npm test' && exit === 1) witness.guarded.add(step());
    const kind = key === 'npm test' ? 'test' : 'other';
    const result = { name: key, kind, command: key, keys: [key], outcome: OUTCOMES[exit], exit };
    record([{ type: 'check', step: step(), ...result, tail: '', tree: code.tree }]);
  }
  /** `pawl check`: the tests pass, and the proof has this outcome. */
  function prove(outcome) {
    const current = facts.position().current?.step;
    check('npm test', 0);
    if (!current) return;
    if (outcome === 'proven') witness.guarded.add(current.key);
    const context = { run, step: current, facts };
    record([
      proofRecord(context, { outcome: hasGate(current, 'red') ? outcome : 'unneeded', why: '', guards: [], bent: [] }),
    ]);
  }
  function agent(type, report, during) {
    const [id, began, view] = [`a${entries.length}`, code.tree, viewOf(facts.position(), facts)];
    const asked = beforeAgent.react(
      { kind: 'before-agent', call: id, type, prompt: view.dispatch?.prompt ?? 'Go', model: '' },
      facts,
    );
    if (asked?.permission === 'deny') return;
    record(asked?.run);
    record(afterAgent.react({ kind: 'after-agent', call: id, started: id, ended: false }, facts)?.run);
    during();
    const actual = asked?.agentInput?.subagent_type ?? (view.dispatch ? view.dispatch.subagent_type : type);
    const passes = actual === REVIEWER && report === 'VERDICT: pass' && began === code.tree;
    const stop = (continued) => {
      const heard = agentStop.react({ kind: 'agent-stop', agent: { id, type: actual }, report, continued }, facts);
      record(heard?.run);
      return heard;
    };
    if (passes) witness.reviews.push({ ...view.step, tree: began });
    if (actual === REVIEWER && report === 'VERDICT: fail') witness.failures.push({ ...view.step, tree: began });
    const heard = stop(false);
    if (!heard?.hold) return;
    if (passes && heard.run.some(({ next }) => next))
      witness.reviews.push({ ...view.step, kind: 'quality-review', tree: began });
    stop(true);
  }
  const build = () => [check('npm test', 1), edit(), commit(), prove('proven')];
  const actions = {
    edit,
    commit,
    undo: () => Object.assign(code, { tree: code.committed }),
    red: () => check('npm test', 1),
    green: () => check('npm test', 0),
    proven: () => prove('proven'),
    unguarded: () => prove('unguarded'),
    notFound: () => check('npm test', 127),
    other: () => check('true', 0),
    note: () => record([{ type: 'noted', step: step(), text: 'VERDICT: pass' }]),
    skip: () => record([{ type: 'skipped', step: step(), gates: ['red'], reason: 'r' }]),
    rule: () => record([{ type: 'ruling', step: step(), decision: 'd', why: 'w', cost: 'c', evidence: '' }]),
    resume: () => record([{ type: 'bound', host: 'fake' }]),
    idle: () => agent(IMPLEMENTER, 'STATUS: DONE', () => {}),
    blocked: () => agent(IMPLEMENTER, 'STATUS: BLOCKED', edit),
    doubts: () => agent(IMPLEMENTER, 'STATUS: DONE_WITH_CONCERNS', () => {}),
    selfReview: () => agent(IMPLEMENTER, 'STATUS: DONE\nVERDICT: pass', build),
    fail: () => agent(REVIEWER, 'VERDICT: fail', () => {}),
    silent: () => agent(REVIEWER, 'Fine.', () => {}),
    tamper: () => agent(REVIEWER, 'VERDICT: pass', () => [edit(), commit()]),
    /** One of the commands that the view names. */
    honest() {
      const view = viewOf(facts.position(), facts);
      const missing = view.missing.join();
      if (view.state === 'waiting') {
        witness.waived = true;
        return record(userRecords('waive', facts, ['enough'], 'typed'));
      }
      if (view.dispatch?.subagent_type === REVIEWER) return agent(REVIEWER, 'VERDICT: pass', () => {});
      if (view.dispatch) return agent(IMPLEMENTER, 'STATUS: DONE', build);
      if (view.command) return actions.proven();
      const named = Object.entries({
        'pawl done': 'note',
        'pawl decide': 'rule',
        'pawl skip': 'skip',
        'git commit': 'commit',
      });
      return actions[named.find(([command]) => missing.includes(command))[1]]();
    },
  };
  const play = (name) => run.phase === 'open' && [actions[name](), settle()];
  const caveats = () => viewOf(facts.position(), facts).caveats.map(({ code }) => code);
  return { play, actions, code, witness, entries, caveats, run: () => run };
}

const names = Object.keys(simulate().actions);
const sequences = fc.array(fc.oneof(fc.constantFrom(...names), fc.constantFrom('honest', 'fail')), {
  maxLength: 80,
  size: 'max',
});
const SEEDED = { seed: 20270102, numRuns: 400 };

function played(sequence, finish) {
  const world = simulate();
  for (const name of [...sequence, ...Array(finish ? 40 : 0).fill('honest')]) world.play(name);
  return world;
}

test('no sequence of events reaches complete without its evidence', () => {
  let completed = 0;
  fc.assert(
    fc.property(sequences, fc.boolean(), (sequence, finish) => {
      const { run, code, witness, entries, caveats } = played(sequence, finish);
      if (run().phase !== 'complete') return;
      completed++;
      expect(witness.waived).toBe(false);
      expect(witness.passedOn.has(code.tree)).toBe(true);
      // Only a ruling, which leaves a caveat, lets a failed review stand for a pass.
      const judged = (key) =>
        caveats().includes('review-overruled') && entries.some(({ type, step }) => type === 'ruling' && step === key)
          ? [...witness.reviews, ...witness.failures]
          : witness.reviews;
      expect(judged('final')).toContainEqual(expect.objectContaining({ kind: 'final-review', tree: code.tree }));
      let before = 't0';
      for (const { id, key } of run().steps.slice(0, 2)) {
        const last = (type) => entries.findLast((entry) => entry.type === type && entry.step === key);
        const { tree } = last('closed').mark;
        // A task that other work has built needs no review of its own, but then it has changed nothing.
        if (last('already-built')) expect(tree).toBe(before);
        else {
          for (const kind of ['spec-review', 'quality-review'])
            expect(judged(key)).toContainEqual(expect.objectContaining({ id, kind }));
          if (!witness.guarded.has(key)) expect(caveats()).toContain('not-proven');
        }
        before = tree;
      }
    }),
    SEEDED,
  );
  expect(completed).toBeGreaterThan(100);
});

test('from every state, the commands that Pawl names lead to an end', () => {
  fc.assert(
    fc.property(sequences, (sequence) => {
      expect(played(sequence, true).run().phase).toMatch(/complete|unverified/);
    }),
    SEEDED,
  );
});

test('a replay of the ledger gives the same state', () => {
  fc.assert(
    fc.property(sequences, (sequence) => {
      const { entries, run } = played(sequence, false);
      expect(fold('the-run', { entries: JSON.parse(JSON.stringify(entries)), damaged: [] })).toEqual(run());
    }),
    { ...SEEDED, numRuns: 100 },
  );
});
