import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

export type Env = Readonly<Record<string, string | undefined>>;

/** Bundles sit in `dist/`; under the test runner this file sits two levels deeper. */
export const pluginRoot: string = __filename.endsWith('.ts') ? join(__dirname, '../../..') : dirname(__dirname);

export const homeFolder = (env: Env): string => env.HOME || env.USERPROFILE || homedir();

const XDG = {
  config: ['XDG_CONFIG_HOME', '.config'],
  state: ['XDG_STATE_HOME', '.local/state'],
  data: ['XDG_DATA_HOME', '.local/share'],
} as const;

/** Pawl's own folder among the user's settings, state or installed data. */
export function userFolder(kind: keyof typeof XDG, env: Env): string {
  const [variable, fallback] = XDG[kind];
  const platform =
    process.platform === 'win32'
      ? env[kind === 'config' ? 'APPDATA' : 'LOCALAPPDATA']
      : process.platform === 'darwin' && join(homeFolder(env), 'Library/Application Support');
  return join(env[variable] || platform || join(homeFolder(env), fallback), 'pawl');
}
