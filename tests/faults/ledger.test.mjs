import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildTask, dispatch, fail, implement, pass } from '../support/plans.mjs';
import { PAWL, PLUGIN } from '../support/project.mjs';
import { startedPlan } from '../support/started.mjs';

async function withLedger(options) {
  const all = await startedPlan({ tasks: 1, ...options });
  const id = all.editor.next().run;
  return { ...all, id, ledger: join(all.project.root, '.pawl/runs', id, 'ledger.jsonl') };
}

const ruling = (n) => ['decide', `ruling-${n}-`, '--why', 'w'.repeat(5000), '--cost', 'c'];
const rulingsIn = (ledger) => readFileSync(ledger, 'utf8').match(/ruling-\d+-.*"evidence":""\}/g)?.length ?? 0;

test('a half-written line costs that line alone, and is reported', async () => {
  const { editor, ledger } = await withLedger();
  appendFileSync(ledger, '\n{"v":1,"at":"2027-01-01T00:00:00Z","type":"chec');
  const line = readFileSync(ledger, 'utf8').split('\n').length;
  await dispatch(editor, implement(1));
  expect(editor.next()).toMatchObject({
    step: { kind: 'spec-review' },
    warnings: [expect.stringContaining(`Damaged ledger lines were skipped: ${line}.`)],
  });
});

test('eight writers at once lose no record', async () => {
  const { project, ledger } = await withLedger();
  const writer = async (n) => {
    for (let i = 0; i < 5; i++)
      await promisify(execFile)(process.execPath, [PAWL, ...ruling(n * 5 + i)], {
        cwd: project.root,
        env: project.env,
      });
  };
  await Promise.all(Array.from({ length: 8 }, (_, n) => writer(n)));
  expect(rulingsIn(ledger)).toBe(40);
  expect(project.json('status').warnings).toBeUndefined();
});

test('hooks and commands that are killed at random points lose nothing that they had recorded', async () => {
  const { project, editor, ledger } = await withLedger();
  await dispatch(editor, implement(1));
  const stop = JSON.stringify({ hook_event_name: 'Stop', session_id: editor.session, cwd: project.root });
  let finished = 0;
  for (const [n, delay] of fc.sample(fc.integer({ min: 10, max: 250 }), { seed: 7, numRuns: 40 }).entries()) {
    const before = readFileSync(ledger, 'utf8');
    const args = n % 2 ? [PAWL, ...ruling(n)] : [join(PLUGIN, 'hooks/run.cjs'), 'claude'];
    const child = spawn(process.execPath, args, {
      cwd: project.root,
      env: { ...project.env, TMPDIR: project.home },
      timeout: delay,
      killSignal: 'SIGKILL',
    });
    child.stdin.on('error', () => {}).end(stop);
    const [code] = await once(child, 'close');
    if (n % 2 && code === 0) finished++;
    expect(readFileSync(ledger, 'utf8').startsWith(before)).toBe(true);
  }
  expect(rulingsIn(ledger)).toBeGreaterThanOrEqual(finished);
  expect(editor.next().step.kind).toBe('spec-review');
  await dispatch(editor, pass);
  expect(editor.next().step.kind).toBe('check');
});

test('no damaged line turns a failed final review into complete', async () => {
  const { project, editor, ledger } = await withLedger();
  await buildTask(editor, 1);
  await editor.shell('npm test');
  await dispatch(editor, fail);
  const lines = readFileSync(ledger, 'utf8').split('\n');
  for (let n = 2; n < lines.length; n++) {
    writeFileSync(
      ledger,
      lines.with(n, n % 2 ? lines[n].slice(0, -9) : lines[n].replace(/"(tree|step|call|at)":/g, '"\0":')).join('\n'),
    );
    expect(project.json('status'), lines[n]).toMatchObject({
      state: 'active',
      warnings: [expect.stringContaining('Damaged')],
    });
  }
});

test('a full disk is an error that names the cause, and the run goes on afterwards', async () => {
  const { project, editor, ledger } = await withLedger();
  // A file size limit fails a write part of the way through, as a full disk does, and needs no root.
  const limit = Math.ceil(readFileSync(ledger).length / 1024) + 1;
  const full = project.run('bash', ['-c', `trap '' XFSZ; ulimit -f ${limit}; exec pawl "$@"`, '', ...ruling(1)]);
  expect(full).toMatchObject({ code: 2, err: expect.stringMatching(/Nothing was recorded.*Free some space/) });
  await dispatch(editor, implement(1));
  expect(editor.next().step.kind).toBe('spec-review');
});

test('with a state folder that cannot be written, the editor works, the user is told, and nothing passes', async () => {
  // A file in the folder's place stops root too, which permissions do not.
  const { project, editor } = await withLedger({ env: { XDG_STATE_HOME: join(PLUGIN, 'LICENSE') } });
  expect(await editor.start('compact')).toMatchObject({
    context: expect.stringContaining('poteto-mode'),
    notice: expect.stringContaining('hook failed'),
  });
  expect((await editor.write('src/a.js', '')).ran).toBe(true);
  expect(project.json('status').state).toBe('active');
});

test.each([
  ['a newer format', (ledger) => appendFileSync(ledger, '\n{"v":3,"type":"later"}'), /format 3.*Update Pawl/],
  ['a damaged first record', (ledger) => writeFileSync(ledger, '\n{"v":1,"ty'), /first record.*damaged/],
  ['a 200 MB ledger', (ledger) => truncateSync(ledger, 200 * 1024 * 1024), /128 MB limit/],
])('%s is refused and left alone, and does not disarm the editor', async (_, spoil, told) => {
  const { project, editor, ledger, id } = await withLedger();
  spoil(ledger);
  const size = readFileSync(ledger).length;
  expect(editor.pawl('status')).toMatchObject({ code: 2, err: expect.stringMatching(told) });
  expect(await editor.shell('echo hello')).toMatchObject({ ran: true, notice: expect.stringMatching(told) });
  expect((await editor.shell('echo again')).notice).toBe('');
  expect(editor.json(`abandon --run ${id}`).state).toBe('abandoned');
  expect(readFileSync(ledger).length).toBe(size);
  expect(project.json('status').state).toBe('none');
});
