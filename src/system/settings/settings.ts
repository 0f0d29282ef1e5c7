import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '../../core/run/code';
import type { SettingsFile } from '../../core/settings/schema';
import { DEFAULTS, type Settings } from '../../core/settings/settings';
import { readText } from '../files';
import { type Env, userFolder } from '../plugin/folders';
import { parseSettings } from './parse';

export const userSettingsFile = (env: Env): string => join(userFolder('config', env), 'config.yaml');
export const projectSettingsFile = (root: string): string => join(root, '.pawl', 'config.yaml');

/** A worktree with no settings of its own uses those of the main checkout. */
export const settingsRoot = (repo: Repo | undefined): string | undefined =>
  repo && (existsSync(projectSettingsFile(repo.root)) ? repo.root : repo.main);

export function readSettingsFile(path: string): SettingsFile {
  const text = readText(path);
  return text === undefined ? {} : parseSettings(path, text);
}

/** Project settings win, but only the user's may turn the guard off, or set `review` and `agents`. */
export function loadSettings(env: Env, root: string | undefined): Settings {
  const user = readSettingsFile(userSettingsFile(env));
  const { guard, review, agents, ...project } = root === undefined ? {} : readSettingsFile(projectSettingsFile(root));
  const refused = [guard === false && 'guard', review && 'review', agents && 'agents'].filter(Boolean).join(' and ');
  return {
    ...(refused && {
      refused: `Pawl ignores ${refused} in .pawl/config.yaml: a repository cannot turn off the guard or choose the programs that write and review its code. Set your own with \`pawl config set KEY VALUE --user\`.`,
    }),
    ...DEFAULTS,
    ...user,
    ...project,
    models: { ...user.models, ...project.models },
    smallChange: { ...DEFAULTS.smallChange, ...user.smallChange, ...project.smallChange },
  };
}
