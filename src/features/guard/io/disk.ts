import { lstatSync } from 'node:fs';

import { dirname, resolve } from 'node:path';
import { tryGit } from '../../../system/git/git';
import { findRepo, realPath } from '../../../system/git/repo';
import { homeFolder } from '../../../system/plugin/folders';

export interface GuardPlace {
  readonly cwd: string;
  /** When the session began. Files that are newer are taken as its own. */
  readonly since?: number | undefined;
}

/** What the guard may look up. It only reads. */
export interface Disk {
  readonly root: string;
  readonly home: string;
  readonly temporary: readonly string[];
  /** Folders that the line itself creates. */
  readonly made: Set<string>;
  readonly locate: (folder: string, word: string) => string;
  readonly exists: (path: string) => boolean;
  readonly isNew: (path: string) => boolean;
  /** Git's output, or undefined if it failed or was not asked. */
  readonly git: (folder: string, args: readonly string[]) => string | undefined;
}

/** Past this, the guard asks the user rather than git. */
const MAX_GIT_CALLS = 30;

function stat(path: string) {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    // Too long, or under a file: either way nothing is there.
    return undefined;
  }
}

export function diskAt({ cwd, since }: GuardPlace): Disk {
  const root = findRepo(cwd)?.root ?? cwd;
  // Not `node:os`, which would take longer to load than most commands take to judge.
  const { env } = process;
  const [home, temp] = [realPath(homeFolder(env)), realPath(env.TMPDIR || env.TEMP || '/tmp')];
  const answers = new Map<string, string | undefined>();
  return {
    root,
    home,
    made: new Set(),
    temporary: [temp, '/tmp', '/var/tmp', '/private/tmp', '/dev/shm'],
    locate: (folder, word) =>
      resolve(
        folder,
        word
          .replace(/^(~|\$HOME\b|\$\{HOME(:\?)?\})(?=\/|$)/, () => home)
          .replace(/^~(?=\w)/, () => `${dirname(home)}/`)
          .replace(/^(\$PWD\b|\$\{PWD\}|\$\(pwd\)|`pwd`)/, () => folder)
          .replace(/^(\$\(git rev-parse --show-toplevel\)|\$\{?CLAUDE_PROJECT_DIR\}?)/, () => root)
          .replace(/^(\$(TMPDIR|RUNNER_TEMP)\b|\$\{TMPDIR(:?-[\w/]*)?\})/, () => `${temp}/`)
          .replace(/^(\$\(mktemp\b[^)]*\)|`mktemp\b[^`]*`)/, () => `${temp}/mktemp`),
      ),
    exists: (path) => stat(path) !== undefined,
    isNew: (path) => since !== undefined && (stat(path)?.birthtimeMs ?? 0) > since,
    git(folder, args) {
      const key = JSON.stringify([folder, args]);
      if (!answers.has(key) && answers.size < MAX_GIT_CALLS && stat(folder)?.isDirectory() && findRepo(folder)) {
        answers.set(key, undefined);
        try {
          const { ok, out } = tryGit(folder, ['-c', 'core.fsmonitor=false', ...args], { timeout: 3000 });
          if (ok) answers.set(key, out);
        } catch {
          // Git is missing or slow. Without its answer the guard asks.
        }
      }
      return answers.get(key);
    },
  };
}
