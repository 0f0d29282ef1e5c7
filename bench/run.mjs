// `npm run bench -- [NAME…] [--peer PATH]…` runs the benchmarks in this folder, or only those named.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { stopEditors } from '../tests/support/claude-editor.mjs';
import { removeScratch } from '../tests/support/project.mjs';
import { emptyStartMs, round } from './timing.mjs';

const { values, positionals } = parseArgs({
  options: { peer: { type: 'string', multiple: true } },
  allowPositionals: true,
});
const isPath = (word) => word.includes('/');
const peers = [...(values.peer ?? []), ...positionals.filter(isPath)].map((path) =>
  resolve(process.env.INIT_CWD ?? '.', path),
);
const wanted = positionals.filter((word) => !isPath(word));

console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}. An empty Node start takes ${round(emptyStartMs(), 0)} ms.`,
);
let missed = 0;
for (const file of readdirSync(new URL('.', import.meta.url)).filter(
  (name) => name.endsWith('.mjs') && name !== 'run.mjs',
)) {
  const name = file.replace('.mjs', '');
  const { measure } = wanted.length === 0 || wanted.includes(name) ? await import(`./${file}`) : {};
  if (!measure) continue;
  console.log(`\n${name}`);
  for (const { measure: what, value, unit, limit } of await measure({ peers })) {
    const over = limit !== undefined && value > limit;
    missed += Number(over);
    console.log(
      `  ${what.padEnd(64)} ${String(value).padStart(7)} ${unit}${limit === undefined ? '' : ` (at most ${limit})`}${over ? '  MISSED' : ''}`,
    );
  }
  await stopEditors();
  removeScratch();
}
console.log(missed === 0 ? '\nEvery limit is met.' : `\nLimits missed: ${missed}.`);
