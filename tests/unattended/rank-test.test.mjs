import { expect, test } from 'vitest';
import { compare } from '../../src/features/unattended/rank-test.ts';

/** Timings with a log-normal spread, and a tenth of them slowed up to threefold by other work. */
function timings(spread, seed) {
  let state = seed;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
  return (mean) => mean * Math.exp(spread * normal()) * (random() < 0.1 ? 1 + 2 * random() : 1);
}

function shareAccepted(gain, spread, trials = 1000) {
  const time = timings(spread, 7);
  let accepted = 0;
  for (let trial = 0; trial < trials; trial++) {
    const [changed, best] = [[], []];
    let finding = 'unsure';
    while (finding === 'unsure') {
      for (let n = changed.length || 5; n > 0; n--) {
        best.push(time(100));
        changed.push(time(100 * (1 - gain)));
      }
      finding = compare(changed, best, 'lower');
    }
    if (finding === 'better') accepted++;
  }
  return accepted / trials;
}

test.each([0.05, 0.1, 0.2])('at a spread of %s, a gain of 20%% is accepted and no gain is not', (spread) => {
  expect(shareAccepted(0.2, spread)).toBeGreaterThanOrEqual(0.95);
  expect(shareAccepted(0, spread)).toBeLessThanOrEqual(0.05);
});

test('samples that all beat the earlier ones are a gain, however widely those were spread', () => {
  const [old, changed] = [
    [42.8, 21.8, 22.7, 30.9, 22.4],
    [9.3, 9.6, 9.6, 9.2, 9.6],
  ];
  expect([compare(changed, old, 'lower'), compare(changed, old, 'higher')]).toEqual(['better', 'worse']);
});

test('a number with no noise is judged at once', () => {
  expect([compare([4, 4, 4], [5, 5, 5], 'lower'), compare([5, 5, 5], [5, 5, 5], 'lower')]).toEqual(['better', 'same']);
});
