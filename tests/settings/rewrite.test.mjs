import { closeSync, openSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rewriteFile } from '../../src/system/files.ts';
import { scratch } from '../support/project.mjs';

test.each(['started', 'in_progress'])('a writer who holds the file open loses nothing to a change to %s', (status) => {
  const folder = scratch();
  const path = join(folder, 'task_plan.md');
  writeFileSync(path, 'pending\n');
  const held = openSync(path, 'a');
  rewriteFile(path, folder, (bytes) => {
    writeSync(held, 'during\n');
    return Buffer.from(bytes.toString().replace('pending', status));
  });
  writeSync(held, 'after\n');
  closeSync(held);
  expect(readFileSync(path, 'utf8')).toBe(`${status}\nduring\nafter\n`);
});
