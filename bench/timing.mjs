import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { PLUGIN, scratch } from '../tests/support/project.mjs';

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
export const round = (value, digits = 2) => Number(value.toFixed(digits));

function wallTime(args, { input = '', cwd, env = {} }) {
  const began = performance.now();
  const { error } = spawnSync(process.execPath, args, { input, cwd, env, maxBuffer: 2 ** 28 });
  if (error && error.code !== 'EPIPE') throw error;
  return performance.now() - began;
}

function peakMegabytes(args, options) {
  const folder = scratch();
  const [probe, result] = [join(folder, 'probe.cjs'), join(folder, 'peak')];
  // `maxRSS` would include what this process held when it forked.
  const peak = `process.platform === 'linux' ? require('fs').readFileSync('/proc/self/status', 'utf8').match(/VmHWM:\\s*(\\d+)/)[1] : process.resourceUsage().maxRSS`;
  writeFileSync(
    probe,
    `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(result)}, String(${peak})));`,
  );
  wallTime(['-r', probe, ...args], options);
  return Number(readFileSync(result, 'utf8')) / 1024;
}

const EMPTY = ['-e', '0'];

export const emptyStartMs = (rounds = 21) => median(Array.from({ length: rounds }, () => wallTime(EMPTY, {})));

/**
 * A Node command's median wall time and its peak memory, also as ratios to `node -e 0`. The two take turns, so that
 * load on the machine falls on both. Nothing is inherited from the environment.
 */
export function nodeStarts(args, { rounds = 15, before = () => {}, ...options } = {}) {
  const pairs = Array.from({ length: rounds }, () => {
    before();
    return [wallTime(EMPTY, {}), wallTime(args, options)];
  });
  const ms = median(pairs.map(([, own]) => own));
  before();
  const megabytes = peakMegabytes(args, options);
  return {
    ms: round(ms, 0),
    starts: round(ms / median(pairs.map(([empty]) => empty))),
    megabytes: round(megabytes, 0),
    memoryRatio: round(megabytes / peakMegabytes(EMPTY, {})),
  };
}

const tokenizer = createRequire(join(PLUGIN, 'tests/host-bin/package.json'))('gpt-tokenizer/encoding/o200k_base');

/** Tokens in the o200k_base encoding, which the peers' figures use too. */
export const tokens = (text) => tokenizer.encode(text).length;
