import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { opinion, pawlWith, setReview } from '../tests/panel/api.mjs';
import { makeProject, PLUGIN } from '../tests/support/project.mjs';
import { median, round } from './timing.mjs';

const DELAYS_MS = { quick: 1000, middling: 1500, slow: 2000 };
const ROUNDS = 3;

async function reviewMs(project, panel) {
  setReview(project, { panel });
  const began = performance.now();
  const { code, err } = await pawlWith(({ model }) => sleep(DELAYS_MS[model], opinion('pass')), project, 'review');
  if (code !== 0) throw new Error(`pawl review failed: ${err}`);
  return performance.now() - began;
}

/** Sends each recorded Claude Code event to a hook process, and counts those that end with the SDK's bundle loaded. */
function hooksLoadingSdk(project) {
  const dist = join(PLUGIN, 'dist');
  const holders = readdirSync(dist).filter(
    (name) => name.endsWith('.cjs') && readFileSync(join(dist, name), 'utf8').includes('anthropic-version'),
  );
  const probe = join(project.home, 'probe.cjs');
  // The launcher opens each bundle that it loads.
  writeFileSync(
    probe,
    "const fs = require('fs'), open = fs.openSync; fs.openSync = (...args) => (console.error(args[0]), open(...args));",
  );
  const folder = join(PLUGIN, 'tests/payloads/claude-code');
  const loaded = readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => {
      const input = JSON.stringify({ ...JSON.parse(readFileSync(join(folder, name), 'utf8')), cwd: project.root });
      return project.run(process.execPath, ['-r', probe, join(PLUGIN, 'hooks/run.cjs'), 'claude'], { input }).err;
    });
  if (!loaded.some((files) => files.includes('hook.cjs'))) throw new Error('The probe saw no hook load.');
  return {
    holders,
    events: loaded.length,
    loading: loaded.filter((files) => holders.some((name) => files.includes(name))).length,
  };
}

export async function measure() {
  const project = makeProject();
  project.write({ 'src/a.js': 'exports.a = 1;\n' });
  project.git('add', 'src/a.js');
  const [alone, three] = [[], []];
  for (let n = 0; n < ROUNDS; n++) {
    alone.push(await reviewMs(project, ['slow']));
    three.push(await reviewMs(project, Object.keys(DELAYS_MS)));
  }
  const { holders, events, loading } = hooksLoadingSdk(project);
  return [
    { measure: 'Panel of three that answer in 1, 1.5 and 2 s', value: round(median(three), 0), unit: 'ms' },
    {
      measure: 'That panel against its slowest member alone',
      value: round(median(three) / median(alone)),
      unit: 'times',
      limit: 1.2,
    },
    { measure: 'Bundles that hold the SDK', value: holders.length, unit: 'bundles', limit: 1 },
    { measure: `Hook events that load the SDK, of ${events}`, value: loading, unit: 'events', limit: 0 },
  ];
}
