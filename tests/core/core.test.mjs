import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { deny, ifNew, reaction } from '../../src/core/events/reaction.ts';
import { joinFormats, recordsIn } from '../../src/core/ledger/format.ts';
import { caveatsOf } from '../../src/core/run/ending.ts';
import { entriesOf } from '../../src/core/run/fold.ts';
import { inStep } from '../../src/core/run/gate.ts';
import { statusLine, viewOf } from '../../src/core/run/view.ts';
import { PLUGIN } from '../support/project.mjs';
import { fakeWorld } from './world.ts';

const step = (key, ...gates) => ({
  key,
  id: key,
  kind: 'step',
  title: key,
  text: '',
  gates: gates.map((name) => ({ name, args: [] })),
});
const noted = (key, text = 'Done') => ({ type: 'noted', step: key, text });

/** Gates that the core has never heard of. `fresh` wants a note of the code as it is now. */
const toy = {
  name: 'toy',
  gates: [
    { name: 'said', need: (context) => (inStep(context, 'noted').length > 0 ? undefined : { missing: ['Say it.'] }) },
    { name: 'yes', last: true, need: () => ({ user: true, missing: ['Ask.'] }) },
    {
      name: 'fresh',
      need: (context) =>
        inStep(context, 'noted').some(({ text }) => text === context.facts.snapshot().tree)
          ? undefined
          : { code: 'stale', missing: ['Look again.'] },
    },
  ],
  caveats: (_, facts) => (facts.exists('luck') ? [{ code: 'flaky', text: 'It passed by luck.' }] : []),
};

function started(...steps) {
  const world = fakeWorld([toy]);
  world.start(steps);
  return { ...world, view: () => viewOf(world.facts.position(), world.facts) };
}

describe('the engine', () => {
  test('closes steps in order, and says what the first open one needs and whose move that is', () => {
    const { record, view } = started(step('a', 'said'), step('b', 'said', 'yes'));
    expect(view()).toMatchObject({ state: 'active', step: { id: 'a' }, need: { code: 'said', move: 'agent' } });
    record(noted('a'));
    expect(view().missing).toEqual(['Say it.']);
    record(noted('b'));
    expect(view()).toMatchObject({ state: 'waiting', step: { id: 'b' }, need: { code: 'yes', move: 'user' } });
  });

  test('ends complete only on the code that the last step judged, and records that evidence', () => {
    const { facts, files, record, view } = started(step('a', 'said', 'fresh'));
    const looked = noted('a', facts.snapshot().tree);
    files['cart.js'] = 'edited';
    record(looked);
    expect(view().need.code).toBe('stale');
    record(noted('a', facts.snapshot().tree));
    expect(entriesOf(facts.run(), 'ended')).toMatchObject([
      { state: 'complete', tree: facts.snapshot().tree, evidence: { step: 'a', changedCode: true } },
    ]);
  });

  test('a closing that was stored without its end is judged again', () => {
    const { facts, record, view } = started(step('a', 'said'));
    record({ type: 'closed', step: 'a', how: 'held', mark: facts.snapshot() });
    expect(view()).toMatchObject({ state: 'active', missing: ['Say it.'] });
  });

  test('a waiver lifts one gate, and the run ends unverified', () => {
    const { record, view } = started(step('a', 'said', 'yes'));
    record({ type: 'waived', step: 'a', gate: 'yes', reason: 'No time', via: 'typed' });
    expect(view().missing).toEqual(['Say it.']);
    record(noted('a'));
    expect(view().state).toBe('unverified');
  });

  test('a gate from another version blocks, and says so', () => {
    expect(started(step('a', 'newer')).view().missing).toEqual([expect.stringContaining('has no gate newer')]);
  });

  test("a caveat blocks nothing, reaches the user's line, and stays once the run has ended", () => {
    const { facts, files, record, view } = started(step('a', 'said'));
    files.luck = '';
    record(noted('a'));
    delete files.luck;
    expect(statusLine(view(), facts.run())).toBe('Pawl: complete · 1/1 steps · flaky: It passed by luck.');
  });
});

test('a caveat that needs the checkout is not asked for by a status bar, or once the checkout is gone', () => {
  const { facts, start } = fakeWorld([
    toy,
    { name: 'looks', checkoutCaveats: () => [{ code: 'flaky', text: 'Seen.' }] },
  ]);
  start([step('a', 'said')]);
  expect(caveatsOf(facts.run(), facts)).toHaveLength(1);
  expect(caveatsOf(facts.run(), facts, false)).toEqual([]);
  expect(caveatsOf(facts.run(), { ...facts, workRepo: () => undefined })).toEqual([]);
});

describe('decide', () => {
  const shell = { kind: 'before-shell', command: 'ls' };
  const reacting = (reactions, can) => {
    const world = fakeWorld(
      [
        toy,
        { name: 'reacts', reactions: reactions.map((react) => reaction('record', ['before-shell', 'stop'], react)) },
      ],
      can,
    );
    world.start([step('a', 'yes')]);
    return world;
  };
  const asks = () => ({ permission: 'ask', reason: 'Sure?', run: [{ type: 'asked', commands: ['waive'] }] });

  test('a denial is all that is said and recorded', () => {
    const { facts, send } = reacting([asks, () => deny('No.'), () => ({ permission: 'allow', context: 'Fine.' })]);
    expect(send(shell)).toMatchObject({ permission: 'deny', reason: 'No.', run: [] });
    expect(entriesOf(facts.run(), 'asked')).toEqual([]);
  });

  test('a reaction that throws does not silence the others', () => {
    const broken = () => {
      throw new Error('Broken');
    };
    expect(reacting([broken, asks]).send(shell)).toMatchObject({ permission: 'ask', failures: ['Broken'] });
  });

  test.each([
    [true, 'ask', 1],
    [false, 'deny', 0],
  ])('where the host can ask is %s, a question gives %s and %i record', (ask, permission, records) => {
    const { facts, send } = reacting([asks], { ask });
    expect(send(shell).permission).toBe(permission);
    expect(entriesOf(facts.run(), 'asked')).toHaveLength(records);
  });

  test('a hold that the host cannot make is told to the user, and is not on record', () => {
    const { facts, send } = reacting([() => ({ hold: 'Run the tests.', run: [noted('a')] })], { holdStop: false });
    const decision = send({ kind: 'stop', message: '', continued: false, cancelled: false, background: false });
    expect([decision.hold, decision.notice]).toEqual([undefined, 'Run the tests.']);
    expect(entriesOf(facts.run(), 'noted')).toEqual([]);
  });

  test('unchanged state is said once', () => {
    const { send } = reacting([
      (_, facts) => {
        const told = ifNew(facts, 'topic', 'Same');
        return told && { context: 'Same', session: [told] };
      },
    ]);
    expect([send(shell).context, send(shell).context]).toEqual(['Same', undefined]);
  });
});

describe('a stored line', () => {
  const format = joinFormats([
    { validators: { said: ({ text }) => typeof text === 'string' } },
    { upgrade: (record) => (record.type === 'spoke' ? [{ ...record, type: 'said' }] : undefined) },
  ]);
  test.each([
    ['of today', { v: 2, type: 'said', text: 'a' }, ['said']],
    ['of format 1', { v: 1, type: 'spoke', text: 'a' }, ['said']],
    ['that is optional and unknown', { v: 2, type: 'hummed', optional: true }, []],
    ['that is unknown', { v: 2, type: 'hummed' }, undefined],
    ['that lacks a field', { v: 2, type: 'said', optional: true }, undefined],
  ])('%s', (_, line, types) => {
    expect(recordsIn({ ...line, at: '' }, format, [])?.map(({ type }) => type)).toEqual(types);
  });
});

test('the fake world is whole, and the types refuse a complete with no evidence', () => {
  const tsc = join(PLUGIN, 'node_modules/typescript/bin/tsc');
  const { stdout, status } = spawnSync(process.execPath, [tsc, '-p', 'tests/core'], { cwd: PLUGIN, encoding: 'utf8' });
  expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
});
