import type { SettingsFile } from './schema';
import { SENSITIVE_PATHS } from './sensitive-paths';

export const DEFAULTS = {
  autonomy: false,
  sensitivePaths: SENSITIVE_PATHS,
  planFolders: ['docs/plans', 'docs/specs', 'docs/*/plans', 'docs/*/specs'],
  planningFolder: '.planning',
  requireCode: false,
  smallChange: { files: 2, lines: 30 },
  checkMinutes: 30,
  guard: true,
  models: {},
};

/** A repository can neither turn off the guard nor choose what writes or reviews its code. */
export const USER_ONLY = ['guard', 'review', 'agents'];

export type Settings = SettingsFile &
  typeof DEFAULTS & {
    /** What the project's file asks for and may not have, said for the user. */
    readonly refused?: string;
  };
