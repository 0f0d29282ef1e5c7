import { join } from 'node:path';
import { type Env, userFolder } from '../plugin/folders';
import { loadBundle } from '../plugin/load-bundle';
import { readText } from '../text/files';
import type { SettingsFile } from './schema';

const DEFAULTS = {
  autonomy: false,
  sensitivePaths: ['**/auth', '**/payments', '**/migrations', '.github/workflows', '**/secrets', '**/.env*'],
  planFolders: ['docs/plans', 'docs/specs', 'docs/*/plans', 'docs/*/specs'],
  planningFolder: '.planning',
  requireCode: false,
  smallChange: { files: 2, lines: 30 },
  guard: true,
  models: {},
};

export type Settings = SettingsFile & typeof DEFAULTS;

export const userSettingsFile = (env: Env): string => join(userFolder('config', env), 'config.yaml');
export const projectSettingsFile = (root: string): string => join(root, '.pawl', 'config.yaml');

function readSettingsFile(path: string): SettingsFile {
  const text = readText(path);
  return text === undefined
    ? {}
    : loadBundle<typeof import('../bundles/settings')>('settings').parseSettings(path, text);
}

/** Project settings win, except that a repository can neither turn off the guard nor choose what reviews its code. */
export function loadSettings(env: Env, root: string | undefined): Settings {
  const user = readSettingsFile(userSettingsFile(env));
  const { guard, review, ...project } = root === undefined ? {} : readSettingsFile(projectSettingsFile(root));
  return {
    ...DEFAULTS,
    ...user,
    ...project,
    models: { ...user.models, ...project.models },
    smallChange: { ...DEFAULTS.smallChange, ...user.smallChange, ...project.smallChange },
  };
}
