import { spawnSync } from 'node:child_process';
import { readdirSync, readlinkSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '../../../core/run/code';

/** The folders that this user's processes are in: shells, editors, servers and other chats. */
export function processFolders(): string[] {
  if (process.platform !== 'linux') {
    const { stdout } = spawnSync('lsof', ['-w', '-d', 'cwd', '-Fn'], { encoding: 'utf8', timeout: 20_000 });
    return (stdout ?? '').split('\n').flatMap((line) => (line.startsWith('n') ? [line.slice(1)] : []));
  }
  return readdirSync('/proc').flatMap((pid) => {
    try {
      return /^\d+$/.test(pid) ? [readlinkSync(`/proc/${pid}/cwd`)] : [];
    } catch {
      // It has ended, or is another user's.
      return [];
    }
  });
}

export function kilobytesOf(folder: string): number | undefined {
  const { stdout } = spawnSync('du', ['-sk', folder], { encoding: 'utf8', timeout: 60_000 });
  return Number.parseInt(stdout ?? '', 10) || undefined;
}

/** When git last did something there. */
export const lastUsed = ({ gitDir }: Repo): number =>
  Math.max(
    ...['HEAD', 'index', 'logs/HEAD'].map(
      (file) => statSync(join(gitDir, file), { throwIfNoEntry: false })?.mtimeMs ?? 0,
    ),
  );
