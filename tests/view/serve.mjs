import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { PAWL, PLUGIN } from '../support/project.mjs';

export const CHROMIUM = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, 'chromium'))
  .find((file) => existsSync(file));

export function launchBrowser() {
  const { chromium } = createRequire(join(PLUGIN, 'tests/host-bin/package.json'))('playwright-core');
  return chromium.launch({ executablePath: CHROMIUM, args: ['--disable-gpu', '--disable-background-networking'] });
}

/** Starts `pawl view`, and waits for its address. */
export async function serve(project, args = ['--no-open'], env = {}) {
  const child = spawn(process.execPath, [PAWL, 'view', ...args], {
    cwd: project.root,
    env: { ...project.env, ...env },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (text) => {
      output += text;
    });
  const ended = once(child, 'close');
  const [first] = await Promise.race([once(child.stdout, 'data'), ended]);
  return { address: String(first).trim(), stop: () => child.kill() && ended, whole: () => ended.then(() => output) };
}
