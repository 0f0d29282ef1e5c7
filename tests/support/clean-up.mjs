import { afterAll } from 'vitest';
import { stopEditors } from './claude-editor.mjs';
import { removeScratch } from './project.mjs';

afterAll(async () => {
  await stopEditors();
  removeScratch();
});
