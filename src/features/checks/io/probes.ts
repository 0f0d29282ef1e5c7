import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { folderIn, fromSettings, type NamedCheck } from '../../../core/checks/project-checks';
import type { RunRecord } from '../../../core/ledger/schema';
import type { Repo } from '../../../core/run/code';
import type { Probes } from '../../../core/run/facts';
import { orElse } from '../../../lib/problem';
import { oneLine } from '../../../lib/text/excerpt';
import { shellWord } from '../../../lib/text/quote';
import { readText } from '../../../system/files';
import { stampOf, tryGit } from '../../../system/git/git';
import { isOnPath } from '../../../system/process/run';
import type { GatheredFacts } from '../../../system/workspace/gather-facts';
import { findChecks, type Search } from '../find/find-checks';
import type { ProjectFiles } from '../find/folder';
import { covers, selectsTests } from '../lines/covers';
import { jobsOf, storedJobs } from '../lines/jobs';
import { checkList, toRun } from '../to-run';
import { isChecking, keptResults } from './kept';
import { testFilesIn } from './runners/ignored';

const SETTINGS = '.pawl/config.yaml';

/** Settings that run less than the project's own check count as the user's once they are committed or approved. */
function narrowing(set: readonly NamedCheck[], from: string, repo: Repo, facts: GatheredFacts): string | undefined {
  const jobsOf = (checks: readonly NamedCheck[]) => storedJobs(checks, repo.root);
  const { testCommand, checks } = facts.settings();
  const own = testCommand || checks ? namedChecks(repo, { from, changed: [], settings: {} }, facts) : [];
  const lost = own.find(
    (check) => !set.some(({ key }) => key === check.key) && !covers(jobsOf(set), jobsOf([check]), facts),
  );
  if (!lost) return undefined;
  const byAgent = facts.sessionLog('checks-touched').some(({ variable }) => !variable);
  const uncommitted = () => tryGit(repo.root, ['status', '--porcelain', '--ignored', '--', SETTINGS]).out !== '';
  return byAgent || (jobsOf(set.filter(fromSettings)).some(selectsTests) && uncommitted())
    ? `The settings replaced \`${oneLine(lost.key, 80)}\` before the run, with no approval.`
    : undefined;
}

/** What `pawl start` records of the project's checks, and prints. */
export function checksAtStart(facts: GatheredFacts, repo: Repo) {
  const from = folderIn(repo, facts.cwd);
  const found = facts.probe.findChecks(repo, from, []);
  const narrowed = narrowing(found, from, repo, facts);
  const checks = found.map((check, n) => (n === 0 && narrowed ? { ...check, narrowed } : check));
  const approve = narrowed ? ['If the user wants these checks, `pawl approve` asks them, and lifts the caveat.'] : [];
  const records: RunRecord[] = [{ type: 'checks-chosen', from, checks }];
  return { records, lines: [...checkList(checks), ...approve], test: checks.find(({ kind }) => kind === 'test') };
}

declare module '../../../core/run/facts' {
  interface Probes {
    /** What `pawl check NAMES` would run now, each with its folder. Runs nothing. */
    checkCommands: (names: readonly string[], cwd: string) => readonly Pick<NamedCheck, 'command' | 'dir'>[];
    /** The test files in a checkout, by their paths from its top. */
    testFiles: (repo: Repo) => readonly string[];
    /** Whether a `pawl check` is at work in a checkout. */
    checking: (repo: Repo) => boolean;
  }
}

/** Folders of over 1,000 names, which a process that answers many hooks lists again only once they have changed. */
const largeFolders = new Map<string, { stamp: string; names: string[] }>();

function namesIn(folder: string): string[] {
  const [known, stamp] = [largeFolders.get(folder), stampOf(statSync(folder))];
  if (known?.stamp === stamp) return known.names;
  const names = readdirSync(folder, { withFileTypes: true }).map((entry) => {
    const linked = entry.isSymbolicLink() && orElse(() => statSync(join(folder, entry.name)).isDirectory(), false);
    return entry.isDirectory() || linked ? `${entry.name}/` : entry.name;
  });
  if (names.length > 1000) largeFolders.set(folder, { stamp, names });
  return names;
}

const projectFiles = ({ root }: Repo, { env, remember }: GatheredFacts): ProjectFiles => ({
  read: (path) => remember(`text ${root} ${path}`, () => orElse(() => readText(join(root, path)), undefined)),
  list: (path) => remember(`names ${root} ${path}`, () => orElse(() => namesIn(join(root, path)), [])),
  onPath: (program) => remember(`program ${program}`, () => isOnPath(program, env)),
});

/** The checks that the files and these settings name, each with what its scripts come down to. */
function namedChecks(repo: Repo, search: Search, facts: GatheredFacts): NamedCheck[] {
  // Instructions may tell an agent to run `pawl check`, which would then wait for itself.
  return findChecks(projectFiles(repo, facts), search)
    .filter(({ command }) => !/\bpawl (check|verify)\b/.test(command))
    .map((check) => {
      const key = check.dir === '.' ? check.command : `cd ${shellWord(check.dir)} && ${check.command}`;
      const jobs = jobsOf(key, repo.root, facts).map(({ dir, words, env, script }) => ({
        dir: folderIn(repo, dir),
        words: [...words],
        env: [...env],
        ...(script && { script }),
      }));
      return { ...check, key, jobs };
    });
}

/** The first bytes of ELF, Mach-O, Java class, static library and Windows program files. */
const COMPILED = /^(7f454c46|c[ef]faedfe|cafebabe|213c6172|4d5a9000)$/;
const BUILD_FILES = ['Makefile', 'CMakeLists.txt', 'meson.build', 'go.mod'];

function isCompiled(file: string): boolean {
  if (!statSync(file).isFile()) return false;
  const [start, handle] = [Buffer.alloc(4), openSync(file, 'r')];
  readSync(handle, start);
  closeSync(handle);
  return COMPILED.test(start.toString('hex'));
}

export const checkProbes = (facts: GatheredFacts): Partial<Probes> => ({
  findChecks: (repo, from, changed) =>
    facts.remember(`checks ${repo.root} ${from} ${changed}`, () =>
      namedChecks(repo, { from, changed, settings: facts.settings() }, facts),
    ),
  keptResults: (repo) => facts.remember(`kept ${repo.root}`, () => keptResults(repo)),
  checking: isChecking,
  compiledAmong: ({ root }, paths) =>
    paths[0] && BUILD_FILES.some((name) => facts.exists(join(root, name)))
      ? paths.filter((path) => orElse(() => isCompiled(join(root, path)), false))
      : [],
  testFiles: ({ root }) => facts.remember(`test files ${root}`, () => testFilesIn(root)),
  checkCommands(names, cwd) {
    const { repo, checks } = toRun(facts, cwd, names, true);
    return checks.map(({ named, command }) => ({
      command: named?.command ?? command,
      dir: join(repo.root, named?.dir ?? '.'),
    }));
  },
});
