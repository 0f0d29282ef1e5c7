import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { HOSTS, hostEnv, put } from '../hosts/support/real-hosts.mjs';
import { hostEnv as claudeEnv } from '../support/drive.mjs';
import { CLAUDE } from '../support/host.mjs';

/** The step that a request's latest brief is for, such as `task-2 fix`. */
export const labelIn = (text) => [...text.matchAll(/# Your brief: ([\w-]+(?: [\w-]+)?)/g)].at(-1)?.[1];

/** An environment in which Claude Code, and one other real program, each talk to a model on loopback. */
export function programEnv(project, claudeUrl, name, url) {
  const [env, bin] = [hostEnv(project), join(project.home, 'bin')];
  mkdirSync(bin);
  symlinkSync(CLAUDE, join(bin, 'claude'));
  const { args, env: more } = name ? HOSTS[name].connect(url, project.home) : {};
  if (args) {
    // These stand in for the user's config.toml, and for their yes to Pawl's hooks.
    const words = [...args, '--dangerously-bypass-hook-trust'].map((word) => `'${word}'`).join(' ');
    put(
      join(bin, name),
      `#!/bin/sh\nverb=$1; shift\nexec '${join(project.home, '../bin', name)}' $verb ${words} "$@"\n`,
    );
    chmodSync(join(bin, name), 0o755);
  }
  const closed = url && { HTTPS_PROXY: url, HTTP_PROXY: url, NO_PROXY: '127.0.0.1' };
  return {
    ...(claudeUrl && claudeEnv(project.home, claudeUrl)),
    ...env,
    ...closed,
    ...more,
    PATH: `${bin}:${env.PATH}`,
  };
}
