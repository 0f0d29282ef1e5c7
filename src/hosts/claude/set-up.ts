import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import fs from 'fs-extra';
import { UsageError } from '../../lib/problem/errors';
import { type Env, userFolder } from '../../system/plugin/folders';
import { copyPlugin } from '../copy-plugin';
import { textOf } from '../payload';
import type { HostSetUp } from '../set-up';
import { claudeManifests } from './manifests';

const PLUGIN_ID = 'pawl@pawl';

/** The host runs a plugin from the folder that it was added from, so that folder has to stay. */
const stableCopy = (env: Env): string => join(userFolder('data', env), 'plugin');

const spawn = (env: Env, args: readonly string[]) =>
  spawnSync('claude', args, { env, encoding: 'utf8', timeout: 120_000 });

/** The host's own CLI edits its settings, so that the user's other settings stay as they were. */
function claudePlugin(env: Env, ...args: string[]): string {
  const { status, stdout, stderr, error } = spawn(env, ['plugin', ...args]);
  if (error) throw new UsageError('`claude` is not on the PATH. Install Claude Code, then run this command again.');
  if (status !== 0) throw new UsageError(`\`claude plugin ${args.join(' ')}\` failed: ${(stderr || stdout).trim()}`);
  return stdout;
}

const listed = (env: Env, ...args: string[]): unknown[] => JSON.parse(claudePlugin(env, ...args, 'list', '--json'));
const installed = (env: Env): unknown => listed(env).find((plugin) => textOf(plugin, 'id') === PLUGIN_ID);
const marketplace = (env: Env): unknown => listed(env, 'marketplace').find((each) => textOf(each, 'name') === 'pawl');

export const claudeSetUp: HostSetUp = {
  name: 'claude',
  manifests: claudeManifests,
  isPresent: (env) => !spawn(env, ['--version']).error,
  installedAt: (env) =>
    installed(env) ? textOf(marketplace(env), 'path') || textOf(installed(env), 'installPath') : undefined,

  install(env) {
    const known = marketplace(env);
    const changed = copyPlugin(stableCopy(env));
    const ours = textOf(known, 'path') === stableCopy(env);
    if (known && !ours) claudePlugin(env, 'marketplace', 'remove', 'pawl');
    if (!ours) claudePlugin(env, 'marketplace', 'add', stableCopy(env));
    const present = installed(env) !== undefined;
    if (present && !changed) return 'Pawl is already installed in Claude Code.';
    claudePlugin(env, present ? 'update' : 'install', PLUGIN_ID);
    return 'Installed Pawl in Claude Code. It starts with the next session.';
  },

  uninstall(env) {
    const present = installed(env) !== undefined;
    if (present) claudePlugin(env, 'uninstall', PLUGIN_ID);
    if (marketplace(env)) claudePlugin(env, 'marketplace', 'remove', 'pawl');
    fs.removeSync(stableCopy(env));
    return present
      ? 'Removed Pawl from Claude Code. Run ledgers and settings are kept.'
      : 'Pawl is not installed in Claude Code.';
  },
};
