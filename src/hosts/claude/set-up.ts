import { join } from 'node:path';
import { UsageError } from '../../lib/problem';
import { type Env, userFolder } from '../../system/plugin/folders';
import { copyPlugin, removePlugin } from '../copy-plugin';
import { textOf } from '../payload';
import { runProgram } from '../programs';
import { type HostSetUp, readSettings } from '../set-up';
import { claudeManifests } from './manifests';
import { claudeProgram, OLDEST_VERSION } from './program';
import { allowCheck, obstacles, PLUGIN_ID, statusLine, userSettingsFile, withdrawOffers } from './settings';

/** The host runs a plugin from the folder that it was added from, so that folder has to stay. */
const stableCopy = (env: Env): string => join(userFolder('data', env), 'plugin');

/** The host's own CLI edits its settings, so that the user's other settings stay as they were. */
function claudePlugin(env: Env, ...args: string[]): string {
  readSettings(userSettingsFile(env), true);
  const ran = runProgram(env, 'claude', ['plugin', ...args]);
  if (!ran) throw new UsageError('`claude` is not on the PATH. Install Claude Code, then run this command again.');
  if (!ran.ok) throw new UsageError(`\`claude plugin ${args.join(' ')}\` failed: ${ran.why}`);
  return ran.out;
}

const listed = (env: Env, ...args: string[]): unknown[] => JSON.parse(claudePlugin(env, ...args, 'list', '--json'));
const installed = (env: Env): unknown => listed(env).find((plugin) => textOf(plugin, 'id') === PLUGIN_ID);
const marketplace = (env: Env): unknown => listed(env, 'marketplace').find((each) => textOf(each, 'name') === 'pawl');

export const claudeSetUp: HostSetUp = {
  name: 'claude',
  manifests: claudeManifests,
  program: claudeProgram,
  oldest: { program: 'claude', version: OLDEST_VERSION },
  obstacles,
  sampleStart: (cwd) => ({ hook_event_name: 'SessionStart', source: 'startup', cwd }),
  // The marketplace's folder keeps its name when the plugin is updated.
  offers: [allowCheck, statusLine((env) => textOf(marketplace(env), 'installLocation') || stableCopy(env))],
  isPresent: (env) => runProgram(env, 'claude', ['--version']) !== undefined,

  installedAt(env) {
    const plugin = installed(env);
    return plugin ? textOf(marketplace(env), 'path') || textOf(plugin, 'installPath') : undefined;
  },

  install(env) {
    const known = marketplace(env);
    const notes: string[] = [];
    const changed = copyPlugin(stableCopy(env), (note) => notes.push(note));
    const ours = textOf(known, 'path') === stableCopy(env);
    if (known && !ours) claudePlugin(env, 'marketplace', 'remove', 'pawl');
    if (!ours) claudePlugin(env, 'marketplace', 'add', stableCopy(env));
    const present = installed(env) !== undefined;
    if (present && !changed) return 'Pawl is already installed in Claude Code.';
    claudePlugin(env, present ? 'update' : 'install', PLUGIN_ID);
    return ['Installed Pawl in Claude Code. It starts with the next session.', ...notes].join('\n');
  },

  uninstall(env) {
    const present = installed(env) !== undefined;
    if (present) claudePlugin(env, 'uninstall', PLUGIN_ID);
    if (marketplace(env)) claudePlugin(env, 'marketplace', 'remove', 'pawl');
    withdrawOffers(env);
    const left = removePlugin(stableCopy(env));
    return present
      ? `Removed Pawl from Claude Code. Run ledgers and settings are kept.${left}`
      : 'Pawl is not installed in Claude Code.';
  },
};
