import { dirname, isAbsolute, resolve } from 'node:path';
import { pathWithin } from '../../lib/text/paths';
import { findRepo } from '../../system/git/repo';
import { runIdsOfSession } from '../../system/ledger/runs';
import { type Env, homeFolder } from '../../system/plugin/folders';
import { fieldOf, listOf, textOf } from '../payload';

/** On Windows, Cursor writes `C:\Users` as `/c:/Users`, with the drive letter in either case. */
export const nativePath = (path: string, platform: string = process.platform): string =>
  platform === 'win32' ? path.replace(/^\/?([a-z]):/i, (_, drive: string) => `${drive.toUpperCase()}:`) : path;

/** A hook's own working directory is the plugin's folder, so a path that would lean on it is dropped. */
function workspaceRoots(payload: unknown, env: Env): string[] {
  const given = [...listOf(payload, 'workspace_roots'), env.CURSOR_PROJECT_DIR];
  return [...new Set(given.flatMap((root) => (typeof root === 'string' ? [nativePath(root)] : [])))].filter(isAbsolute);
}

/** The root that holds the session's run, else the first that is a repository. */
function mainRoot(roots: readonly string[], session: string): string | undefined {
  if (roots.length < 2) return roots[0];
  const repos = roots.map((root) => ({ root, repo: findRepo(root) }));
  const withRun = repos.find(({ repo }) => session && repo && runIdsOfSession(repo, session).length > 0);
  return (withRun ?? repos.find(({ repo }) => repo))?.root ?? roots[0];
}

type Folders = { project: string | undefined; cwd: string; file: string | undefined };

/** Where an event happened, and the file that its tool acts on. `shellAt` is where an earlier `cd` left the shell. */
export function foldersOf(payload: unknown, env: Env, session: string, shellAt?: string): Folders {
  const input = fieldOf(payload, 'tool_input');
  const roots = workspaceRoots(payload, env);
  const project = mainRoot(roots, session);
  const base = project ?? homeFolder(env);
  const absolute = (path: string): string | undefined => (path ? resolve(base, nativePath(path)) : undefined);
  const file = absolute(textOf(input, 'file_path'));
  if (file) {
    const holder = roots.find((root) => pathWithin(root, file) !== undefined);
    return { project, file, cwd: holder ?? project ?? dirname(file) };
  }
  if (!textOf(payload, 'command') && !textOf(input, 'command')) return { project, file, cwd: base };
  const given = textOf(input, 'working_directory') || textOf(input, 'cwd') || textOf(payload, 'cwd');
  return { project, file, cwd: absolute(given) ?? shellAt ?? base };
}
