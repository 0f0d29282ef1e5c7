import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeProject, projectAt } from '../support/project.mjs';

/** A project on main whose check is a shell script. `DURING` is run in the middle of it. */
export const shop = (files = {}) =>
  makeProject(
    {
      '.pawl/config.yaml': 'testCommand: sh test.sh\n',
      'test.sh': 'eval "$DURING"\ngrep -q good app.txt\n',
      'app.txt': 'good\n',
      ...files,
    },
    { branch: 'main' },
  );

export function commit(project, files, subject = 'Change') {
  project.write(files);
  project.git('add', '-f', ...Object.keys(files));
  project.git('commit', '-qm', subject);
}

/** A worktree that Pawl made, on `w`, with one commit. */
export function withWork(project, options) {
  const tree = projectAt(project.json('worktree w', options).path, project.env);
  commit(tree, { 'work.txt': 'work\n' });
  return tree;
}

export function script(project, path, body) {
  project.write({ [path]: `#!/bin/sh\n${body}\n` });
  chmodSync(join(project.root, path), 0o755);
}

/** Runs the last `cp` command that a message names. */
export const bringBack = (project, message) =>
  project.run('sh', ['-c', [...message.matchAll(/`(cp .*?)`/g)].at(-1)[1]]).code;

/** Every line that matches, in any file of the project, its worktrees and what lies beside them. */
export const linesOnDisk = (project, pattern, ...options) =>
  spawnSync('grep', ['-rahoE', ...options, pattern, dirname(project.root)], { encoding: 'utf8' }).stdout.split('\n');
