import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, projectAt } from '../support/project.mjs';
import { put } from './support/real-hosts.mjs';

function withGemini() {
  const project = makeProject();
  put(join(project.home, 'bin/gemini'), '#!/bin/sh\necho 99.0.0\n', 0o755);
  const env = { PATH: `${join(project.home, 'bin')}:${project.env.PATH}` };
  const extension = projectAt(join(project.home, '.gemini/extensions/pawl'), project.env);
  return { extension, pawl: (command) => project.pawl([command, 'gemini'], { env }) };
}

test("an update and an uninstall keep the user's change to a file that was written for the host", () => {
  const { extension, pawl } = withGemini();
  pawl('install');
  extension.write({ 'GEMINI.md': 'Mine.' });
  expect(pawl('install').out).toContain('GEMINI.md.yours');
  expect(pawl('uninstall').out).toContain('Your own files are still in');
  expect([extension.read('GEMINI.md.yours'), extension.has('hooks')]).toEqual(['Mine.', false]);
  expect(pawl('install').out).toMatch(/^Installed/);
});

test("someone else's extension of the same name is left alone", () => {
  const { extension, pawl } = withGemini();
  extension.write({ 'gemini-extension.json': '{}' });
  expect(pawl('install')).toMatchObject({ code: 2, err: expect.stringContaining('Pawl did not write') });
  expect([extension.read('gemini-extension.json'), extension.has('hooks')]).toEqual(['{}', false]);
});

test('each host that is named gets its turn, and a wrong name stops all of them', () => {
  const { pawl } = makeProject();
  expect(pawl('uninstall gemini cursor').out).toMatch(/in Cursor.*in Gemini CLI/s);
  expect(pawl('install cursor gemni')).toMatchObject({ code: 2, err: expect.stringContaining('no host gemni') });
});
