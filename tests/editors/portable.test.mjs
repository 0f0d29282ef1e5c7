// Also run on Windows and macOS, so it needs no POSIX shell and none of the other tests' helpers.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import spawn from 'cross-spawn';
import { expect, onTestFinished, test } from 'vitest';

const root = fileURLToPath(new URL('../..', import.meta.url));

test('the launcher installs a copy whose hooks guard a command, and runs a check', () => {
  const home = realpathSync.native(mkdtempSync(join(tmpdir(), 'pawl-')));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const cwd = join(home, 'my shop');
  mkdirSync(cwd);
  const system = Object.entries(process.env).filter(([name]) =>
    /^(path|pathext|systemroot|comspec|temp|tmp)$/i.test(name),
  );
  const env = { ...Object.fromEntries(system), HOME: home, USERPROFILE: home, APPDATA: home, LOCALAPPDATA: home };
  const options = { cwd, env, encoding: 'utf8' };
  const pawl = (...args) =>
    spawn.sync(join(root, process.platform === 'win32' ? 'bin/pawl.cmd' : 'bin/pawl'), args, options);
  writeFileSync(join(cwd, 'package.json'), '{ "scripts": { "test": "node --test" } }');
  writeFileSync(join(cwd, 'a.test.js'), "require('node:test')('adds', () => require('assert').equal(1 + 1, 2));");
  for (const args of [
    ['init'],
    ['add', '.'],
    ['-c', 'user.name=T', '-c', 'user.email=t@example.com', 'commit', '-m', 'Begin'],
  ])
    spawnSync('git', args, options);

  expect(pawl('install', 'cursor').stdout).toContain('Installed');
  const input = JSON.stringify({
    ...{ hook_event_name: 'PreToolUse', session_id: 's', cwd },
    ...{ tool_name: 'PowerShell', tool_input: { command: '& git.exe push --force origin main' } },
  });
  const hook = spawnSync(process.execPath, [join(home, '.cursor/plugins/local/pawl/hooks/run.cjs'), 'claude'], {
    ...options,
    input,
  });
  expect(JSON.parse(hook.stdout).hookSpecificOutput.permissionDecision).toBe('ask');
  expect(pawl('check')).toMatchObject({ status: 0 });
  expect(pawl('doctor').stdout).toMatch(/ok {3}cursor: installed/);
});
