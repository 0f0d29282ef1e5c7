import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../files';
import type { Repo } from '../git/repo';
import { type Env, userFolder } from '../plugin/folders';
import { loadBundle } from '../plugin/load-bundle';
import type { SettingsFile } from './schema';
import { SENSITIVE_PATHS } from './sensitive-paths';

export const DEFAULTS = {
  autonomy: false,
  sensitivePaths: SENSITIVE_PATHS,
  planFolders: ['docs/plans', 'docs/specs', 'docs/*/plans', 'docs/*/specs'],
  planningFolder: '.planning',
  requireCode: false,
  smallChange: { files: 2, lines: 30 },
  guard: true,
  models: {},
};

/** A repository can neither turn off the guard nor choose what reviews its code. */
export const USER_ONLY = ['guard', 'review'];

export type Settings = SettingsFile &
  typeof DEFAULTS & {
    /** What the project's file asks for and may not have, said for the user. */
    readonly refused?: string;
  };

export const userSettingsFile = (env: Env): string => join(userFolder('config', env), 'config.yaml');
export const projectSettingsFile = (root: string): string => join(root, '.pawl', 'config.yaml');

/** A worktree with no Pawl files of its own uses those of the main checkout. */
export const settingsRoot = (repo: Repo | undefined): string | undefined =>
  repo && (existsSync(join(repo.root, '.pawl')) ? repo.root : repo.main);

export function readSettingsFile(path: string): SettingsFile {
  const text = readText(path);
  return text === undefined
    ? {}
    : loadBundle<typeof import('../../app/bundles/settings')>('settings').parseSettings(path, text);
}

/** Project settings win, except for the keys in `USER_ONLY`. */
export function loadSettings(env: Env, root: string | undefined): Settings {
  const user = readSettingsFile(userSettingsFile(env));
  const { guard, review, ...project } = root === undefined ? {} : readSettingsFile(projectSettingsFile(root));
  const refused = [...(guard === false ? ['guard'] : []), ...(review ? ['review'] : [])].join(' and ');
  return {
    ...(refused && {
      refused: `Pawl ignores ${refused} in .pawl/config.yaml: a repository cannot turn off the guard or choose its reviewers. Set your own with \`pawl config set KEY VALUE --user\`.`,
    }),
    ...DEFAULTS,
    ...user,
    ...project,
    models: { ...user.models, ...project.models },
    smallChange: { ...DEFAULTS.smallChange, ...user.smallChange, ...project.smallChange },
  };
}
