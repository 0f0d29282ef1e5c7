import { closeSync, lstatSync, openSync, readSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Facts } from '../../../core/run/facts';
import { orElse } from '../../../lib/problem';
import { matchesAny } from '../../../lib/text/paths';
import { namesIn, realPath } from '../../../system/files';
import { tryGit } from '../../../system/git/git';
import { findRepo } from '../../../system/git/repo';
import { homeFolder } from '../../../system/plugin/folders';
import type { Disk } from '../call';
import { type CheckCommands, judge } from '../judge';
import type { Risk } from '../risk';

/** Past this, the guard asks the user rather than git. */
const MAX_GIT_CALLS = 30;

/** Nothing is at a path that is too long, or under a file. */
const stat = (path: string) => orElse(() => lstatSync(path, { throwIfNoEntry: false }), undefined);

const MAX_ENTRIES = 2000;
/** ELF, Windows, Mach-O and WebAssembly. */
const PROGRAM = /^(7f454c46|4d5a9000|c[ef]faedfe|cafebabe|0061736d)$/;

function isProgram(path: string): boolean {
  if (!stat(path)?.isFile()) return false;
  const [file, start] = [openSync(path, 'r'), Buffer.alloc(4)];
  try {
    return readSync(file, start) === 4 && PROGRAM.test(start.toString('hex'));
  } finally {
    closeSync(file);
  }
}

const entriesOf = (folder: string): string[] => namesIn(folder).map((name) => join(folder, name));

function matching(path: string): string[] {
  if (stat(path)) return [path];
  if (!/[*?[]/.test(path)) return [];
  const [name, folders] = [basename(path), matching(dirname(path))];
  const matches = matchesAny([name]);
  const fits = (entry: string): boolean => matches(basename(entry)) && (name[0] === '.' || basename(entry)[0] !== '.');
  return folders.slice(0, MAX_ENTRIES).flatMap(entriesOf).filter(fits);
}

function filesIn(path: string, skip: (path: string) => boolean): string[] {
  const [pending, files] = [matching(path), [] as string[]];
  for (const [seen, each] of pending.entries()) {
    const found = seen < MAX_ENTRIES && !skip(each) ? stat(each) : undefined;
    if (found?.isDirectory()) for (const entry of entriesOf(each)) pending.push(entry);
    else if (found?.isFile()) files.push(each);
  }
  return files;
}

/** `since`: when the session began. Files that are newer are taken as its own. */
export function diskAt({ cwd, since }: { cwd: string; since?: number | undefined }): Disk {
  const root = findRepo(cwd)?.root ?? cwd;
  // Not `node:os`, which would take longer to load than most commands take to judge.
  const { env } = process;
  const [home, temp] = [realPath(homeFolder(env)), realPath(env.TMPDIR || env.TEMP || '/tmp')];
  const answers = new Map<string, string | undefined>();
  return {
    root,
    home,
    made: new Set(),
    spared: new Set(),
    realPath,
    matching,
    filesIn,
    isProgram: (path) => orElse(() => isProgram(path), false),
    temporary: [temp, '/tmp', '/var/tmp', '/private/tmp', '/dev/shm'],
    locate: (folder, word) =>
      resolve(
        folder,
        word
          .replace(/^[a-z]:\//i, (drive) => (process.platform === 'win32' ? drive : `/${drive}`))
          .replace(/^(~|\$HOME\b|\$\{HOME(:\?)?\})(?=\/|$)/, () => home)
          .replace(/^~(?=\w)/, () => `${dirname(home)}/`)
          .replace(/^(\$PWD\b|\$\{PWD\}|\$\(pwd\)|`pwd`)/, () => folder)
          .replace(/^(\$\(git rev-parse --show-toplevel\)|\$\{?CLAUDE_PROJECT_DIR\}?)/, () => root)
          .replace(/^(\$(TMPDIR|RUNNER_TEMP)\b|\$\{TMPDIR(:?-[\w/]*)?\})/, () => `${temp}/`)
          .replace(/^(\$\(mktemp\b[^)]*\)|`mktemp\b[^`]*`)/, () => `${temp}/mktemp`),
      ),
    exists: (path) => stat(path) !== undefined,
    isNew: (path) => since !== undefined && (stat(path)?.birthtimeMs ?? 0) > since,
    isEdited: (path) => since !== undefined && (stat(path)?.mtimeMs ?? 0) > since,
    hasContent: (path) => stat(path)?.isFile() === true && stat(path)?.size !== 0,
    git(folder, args) {
      const key = JSON.stringify([folder, args]);
      if (!answers.has(key) && answers.size < MAX_GIT_CALLS && stat(folder)?.isDirectory() && findRepo(folder)) {
        // If git is missing or slow there is no answer, and the guard asks.
        const options = { config: ['core.fsmonitor=false'], timeout: 3000 };
        const result = orElse(() => tryGit(folder, args, options), undefined);
        answers.set(key, result?.ok ? result.out : undefined);
      }
      return answers.get(key);
    },
  };
}

/** The guard has to work when the settings or a ledger cannot be read. Other reactions report those faults. */
export function risksIn(line: string, facts: Facts): Risk[] {
  const opened = orElse(() => facts.sessionLog('opened')[0]?.at, undefined);
  const where = { cwd: facts.cwd, since: opened ? Date.parse(opened) : undefined };
  // Where the checks cannot be found, `pawl check` fails too and runs nothing.
  const checks: CheckCommands = (names, folder) => orElse(() => facts.probe.checkCommands(names, folder), []);
  const risks = judge(line, facts.cwd, diskAt(where), checks);
  return risks.length > 0 && orElse(() => facts.settings().guard, true) ? risks : [];
}
