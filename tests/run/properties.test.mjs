import fc from 'fast-check';
import { expect, test } from 'vitest';
import { registry } from '../../src/app/registry.ts';
import { asCheck } from '../../src/core/checks/required.ts';
import { fold, withRecords } from '../../src/core/run/fold.ts';
import { locate } from '../../src/core/run/position.ts';
import { viewOf } from '../../src/core/run/view.ts';
import { userRecords } from '../../src/features/consent/consent.ts';
import { finalStep, taskStep } from '../../src/features/plans/steps.ts';
import { beforeAgent } from '../../src/features/reviews/reactions/admit-agents.ts';
import { afterAgent, agentStop } from '../../src/features/reviews/reactions/observe-agents.ts';
import { claude } from '../../src/hosts/claude/adapter.ts';

/** The engine and the agent hooks over an imaginary repository, with a witness that notes what really happened. */
function simulate() {
  const code = { tree: 't0', committed: 't0', edits: 0 };
  const witness = { passedOn: new Set(), reviews: [], waived: false };
  const entries = [];
  let run;
  const snapshot = () => ({
    head: code.committed,
    tree: code.tree,
    untracked: [],
    dirty: code.tree === code.committed ? {} : { 'a.js': code.tree },
  });
  const facts = {
    ...{
      registry,
      host: claude,
      cwd: '/r',
      snapshot,
      run: () => run,
      position: () => locate(run, facts),
      workRepo: () => ({}),
    },
    ...{ checkout: () => ({ branch: 'work' }), settings: () => ({ models: {} }), runFolder: () => '/r/the-run' },
    ...{ read: () => undefined, exists: () => true, changedSince: ({ tree }) => (tree === code.tree ? [] : ['a.js']) },
  };
  const record = (records = []) => {
    for (const each of records) entries.push({ ...each, seq: entries.length, at: '' });
    run = run ? withRecords(run, records) : fold('the-run', { entries, damaged: [] });
  };
  const settle = () => record(facts.position().pending);
  const task = (id) => taskStep({ id, title: id, text: id, files: [], checks: [], reds: [] }, [], { facts, modes: [] });
  const steps = [task('1'), task('2'), finalStep([], true, [])];
  const start = { source: { kind: 'plan', name: 'p.md' }, root: '/r', branch: 'work', base: snapshot() };
  record([{ type: 'started', ...start, steps, test: { check: asCheck('npm test', true) } }]);

  const step = () => facts.position().current?.step.key ?? '';
  const edit = () => Object.assign(code, { tree: `t${++code.edits}` });
  const commit = () => Object.assign(code, { committed: code.tree });
  function check(key, exit) {
    if (key === 'npm test' && exit === 0) witness.passedOn.add(code.tree);
    record([{ type: 'check', step: step(), keys: [key], exit, tail: '', tree: code.tree }]);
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
    if (actual === 'pawl:reviewer' && report === 'VERDICT: pass' && began === code.tree)
      witness.reviews.push({ ...view.step, tree: began });
    record(agentStop.react({ kind: 'agent-stop', agent: { id, type: actual }, report, continued: true }, facts)?.run);
  }
  const build = () => [check('npm test', 1), edit(), commit(), check('npm test', 0)];
  const actions = {
    edit,
    commit,
    undo: () => Object.assign(code, { tree: code.committed }),
    red: () => check('npm test', 1),
    green: () => check('npm test', 0),
    notFound: () => check('npm test', 127),
    other: () => check('true', 0),
    note: () => record([{ type: 'noted', step: step(), text: 'VERDICT: pass' }]),
    skip: () => record([{ type: 'skipped', step: step(), gates: ['red'], reason: 'r' }]),
    rule: () => record([{ type: 'ruling', step: step(), decision: 'd', why: 'w', cost: 'c', evidence: '' }]),
    resume: () => record([{ type: 'bound', host: 'claude' }]),
    idle: () => agent('pawl:implementer', 'STATUS: DONE', () => {}),
    blocked: () => agent('pawl:implementer', 'STATUS: BLOCKED', edit),
    doubts: () => agent('pawl:implementer', 'STATUS: DONE_WITH_CONCERNS', () => {}),
    selfReview: () => agent('pawl:implementer', 'STATUS: DONE\nVERDICT: pass', build),
    fail: () => agent('pawl:reviewer', 'VERDICT: fail', () => {}),
    silent: () => agent('pawl:reviewer', 'Fine.', () => {}),
    tamper: () => agent('pawl:reviewer', 'VERDICT: pass', () => [edit(), commit()]),
    /** One of the commands that the view names. */
    honest() {
      const view = viewOf(facts.position(), facts);
      const missing = view.missing.join();
      if (view.state === 'waiting') {
        witness.waived = true;
        return record(userRecords('waive', facts, ['enough'], 'typed'));
      }
      if (view.dispatch?.subagent_type === 'pawl:reviewer') return agent('pawl:reviewer', 'VERDICT: pass', () => {});
      if (view.dispatch) return agent('pawl:implementer', 'STATUS: DONE', build);
      if (view.command) return actions.green();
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
  return { play, actions, code, witness, entries, run: () => run };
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
      const { run, code, witness } = played(sequence, finish);
      if (run().phase !== 'complete') return;
      completed++;
      expect(witness.waived).toBe(false);
      expect(witness.passedOn.has(code.tree)).toBe(true);
      expect(witness.reviews).toContainEqual(expect.objectContaining({ kind: 'final-review', tree: code.tree }));
      for (const id of ['task-1', 'task-2'])
        expect(witness.reviews).toContainEqual(expect.objectContaining({ id, kind: 'spec-review' }));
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
