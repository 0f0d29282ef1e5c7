import { existsSync, symlinkSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'vitest';
import { makeProject, PLUGIN } from '../support/project.mjs';

const TOOLS = [join(homedir(), '.cargo/bin'), '/usr/local/go/bin'];
const isThere = (program) => [...TOOLS, '/usr/bin'].some((folder) => existsSync(join(folder, program)));

/** Skips on a machine without the program, but never in CI, where `.ci/runners.sh` installs it. */
export const testWith = (program) => test.skipIf(!process.env.CI && !isThere(program));

/** A repository in which the real runners can be found. `modules` names the one whose packages it needs. */
export function runnerProject(files, modules) {
  const project = makeProject({
    '.gitignore': 'node_modules\ntarget\nCargo.lock\n__pycache__\nbuild\ndist\n',
    ...files,
  });
  Object.assign(project.env, {
    PATH: [...TOOLS, project.env.PATH].join(':'),
    RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
    GOCACHE: join(tmpdir(), 'pawl-test-go-cache'),
    CGO_ENABLED: '0',
  });
  const folder = modules === 'vitest' ? 'node_modules' : 'tests/host-bin/node_modules';
  if (modules) symlinkSync(join(PLUGIN, folder), join(project.root, 'node_modules'));
  return project;
}

export const scripts = (all, more) => JSON.stringify({ name: 'shop', scripts: all, ...more }, null, 2);
