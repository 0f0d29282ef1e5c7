import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import fs from 'fs-extra';
import { UsageError } from '../../lib/problem/errors';
import { type Env, homeFolder } from '../../system/plugin/folders';
import { copyPlugin, removePlugin } from '../copy-plugin';
import type { HostSetUp } from '../set-up';
import { cursorManifests } from './manifests';
import { cursorProgram } from './program';

const cursorFolder = (env: Env): string => join(homeFolder(env), '.cursor');
const localCopy = (env: Env): string => join(cursorFolder(env), 'plugins', 'local', 'pawl');

/** What is in Pawl's place among Cursor's local plugins. A clone may hold the user's own work. */
function found(env: Env): 'nothing' | 'link' | 'clone' | 'copy' {
  const stat = fs.lstatSync(localCopy(env), { throwIfNoEntry: false });
  if (!stat) return 'nothing';
  if (stat.isSymbolicLink()) return 'link';
  const has = (path: string): boolean => fs.existsSync(join(localCopy(env), path));
  return has('.git') ? 'clone' : has('hooks') || has('.cursor-plugin') ? 'copy' : 'nothing';
}

function refuseClone(env: Env): void {
  if (found(env) !== 'clone') return;
  throw new UsageError(`${localCopy(env)} is a git clone, which Pawl leaves alone. Move it away, then try again.`);
}

/** Cursor says nothing of a plugin that does not load. This runs the copy's hook, for no session, to record nothing. */
function fault(env: Env): string | undefined {
  const folder = localCopy(env);
  if (found(env) === 'link') return 'is a link, which Cursor does not load';
  const missing = ['.cursor-plugin/plugin.json', 'hooks/cursor.json', 'rules/using-pawl.mdc'].find(
    (path) => !fs.existsSync(join(folder, path)),
  );
  if (missing) return `lacks ${missing}`;
  const { stdout, stderr } = spawnSync(process.execPath, [join(folder, 'hooks/run.cjs'), 'cursor'], {
    env: { ...env, PAWL: 'on' },
    input: JSON.stringify({ hook_event_name: 'sessionStart' }),
    encoding: 'utf8',
    timeout: 30_000,
  });
  return stdout?.includes('additional_context') && !stderr
    ? undefined
    : `has a hook that does not answer (${stderr.trim()})`;
}

export const cursorSetUp: HostSetUp = {
  name: 'cursor',
  manifests: cursorManifests,
  program: cursorProgram,
  isPresent: (env) => fs.existsSync(cursorFolder(env)),

  installedAt(env) {
    if (found(env) === 'nothing') return undefined;
    const wrong = fault(env);
    if (wrong) throw new UsageError(`${localCopy(env)} ${wrong}. Run \`pawl install cursor\` again.`);
    return localCopy(env);
  },

  install(env) {
    refuseClone(env);
    if (found(env) === 'link') fs.unlinkSync(localCopy(env));
    const lines = [`Installed Pawl in Cursor, at ${localCopy(env)}. Reload the window to start it.`];
    return copyPlugin(localCopy(env), (note) => lines.push(note))
      ? lines.join('\n')
      : 'Pawl is already installed in Cursor.';
  },

  uninstall(env) {
    refuseClone(env);
    if (found(env) === 'nothing') return 'Pawl is not installed in Cursor.';
    if (found(env) === 'link') fs.unlinkSync(localCopy(env));
    return `Removed Pawl from Cursor. Run ledgers and settings are kept.${removePlugin(localCopy(env))}`;
  },
};
