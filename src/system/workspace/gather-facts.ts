import { existsSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { writtenByChecks } from '../../core/checks/check-record';
import type { SessionEntry, SessionRecord } from '../../core/ledger/schema';
import type { Registry } from '../../core/rules';
import type { Repo, Snapshot } from '../../core/run/code';
import type { Facts, Probes } from '../../core/run/facts';
import type { Run } from '../../core/run/fold';
import type { HostProfile } from '../../core/run/host';
import { locate } from '../../core/run/position';
import { UsageError } from '../../lib/problem';
import { readCheckLine, withoutPager } from '../../lib/shell/check-line';
import { commandsIn } from '../../lib/shell/unwrap';
import { pathWithin } from '../../lib/text/paths';
import type { Feature } from '../feature';
import { readText } from '../files';
import { untouched } from '../git/byproducts';
import { changedPaths } from '../git/changes';
import { branchOf, findRepo, realPath, trunkNames, unfinishedOperation } from '../git/repo';
import { takeSnapshot } from '../git/snapshot';
import { type NotCode, readStatus } from '../git/status';
import { loadRun, openRunIds, runFolder } from '../ledger/runs';
import { readSession } from '../ledger/sessions';
import { type Env, homeFolder, pluginRoot } from '../plugin/folders';
import { loadSettings, settingsRoot } from '../settings/settings';
import { notCode, type Starting } from './not-code';
import { inLane, runOfSession, runOfWorktree, runWithId } from './select-run';

export interface Place {
  readonly registry: Registry<Feature>;
  readonly cwd: string;
  readonly env: Env;
  readonly host: HostProfile;
  readonly session: string | undefined;
  readonly runId?: string | undefined;
  /** While a run is being opened, no earlier run is the subject. */
  readonly starting?: Starting;
  /** Where the editor was opened, for when the agent's shell has wandered out of the repository. */
  readonly project?: string | undefined;
  /** A command's shell may be sandboxed away from the user's state folder. No run depends on what is kept there. */
  readonly maybeSandboxed?: boolean;
  readonly attended?: boolean | undefined;
}

/** Answers that stay true while records are added. */
export type Memory = Map<string, unknown>;

export interface GatheredFacts extends Facts {
  readonly env: Env;
  /** Works an answer out once, until the files may have changed. */
  readonly remember: <Value>(key: string, work: () => Value) => Value;
  readonly notCode: (repo?: Repo) => NotCode;
  readonly positionWasRead: () => boolean;
  readonly forgetSession: () => void;
}

const remembering =
  (memory: Memory) =>
  <Value>(key: string, work: () => Value): Value => {
    if (!memory.has(key)) memory.set(key, work());
    return memory.get(key) as Value;
  };

function packageFolder(root: string, folder: string): string {
  const top = !pathWithin(root, folder) || existsSync(join(folder, 'package.json'));
  return top ? folder : packageFolder(root, dirname(folder));
}

export function gatherFacts(place: Place, lasting: Memory): GatheredFacts {
  const { registry, env, host, session, runId } = place;
  const ledgers: Memory = new Map();
  const [keep, untilNextRecord] = [remembering(lasting), remembering(ledgers)];
  const cwd = keep('cwd', () => realPath(place.cwd));
  const repo = keep('repo', () => findRepo(cwd) ?? (place.project ? findRepo(place.project) : undefined));
  const run = (): Run | undefined =>
    untilNextRecord('run', () => {
      if (repo && runId) return runWithId(repo, runId);
      if (!repo || place.starting !== undefined) return undefined;
      return inLane(repo, session ? runOfSession(repo, session) : runOfWorktree(repo));
    });
  const workRepo = (): Repo | undefined => {
    const root = run()?.root;
    if (root === undefined || root === repo?.root) return repo;
    const found = findRepo(root);
    return found?.root === root ? found : undefined;
  };
  const workPath = (path: string): string =>
    isAbsolute(path) ? path : resolve(run()?.root ?? repo?.root ?? cwd, path);
  const sessionLog = <Type extends SessionRecord['type']>(type: Type): SessionEntry<Type>[] =>
    untilNextRecord('session', () => (session ? readSession(env, session) : [])).filter(
      (entry) => entry.type === type,
    ) as SessionEntry<Type>[];
  const settings = () => keep('settings', () => loadSettings(env, settingsRoot(repo)));
  const ignored = (where: Repo, more: readonly string[] = []): NotCode =>
    untilNextRecord(`ignored ${where.root} ${more}`, () =>
      notCode(registry, settings(), run(), place.starting, [
        ...untouched(where.root, writtenByChecks(facts, where)),
        ...more,
      ]),
    );
  const required = (given = workRepo()): Repo => {
    if (given) return given;
    throw new UsageError(`${run()?.root ?? cwd} is not a git checkout. \`pawl status\` says how to go on.`);
  };
  const moment = (where: Repo, byproducts?: readonly string[]) => {
    const exclusions = ignored(where, byproducts);
    const key = `${where.root} ${exclusions.pathspecs} ${[...exclusions.byproducts].sort()}`;
    const status = keep(`status ${key}`, () => readStatus(where, exclusions));
    return (): Snapshot => keep(`snapshot ${key}`, () => takeSnapshot(where, exclusions, status));
  };
  const snapshot = (given?: Repo, byproducts?: readonly string[]): Snapshot => moment(required(given), byproducts)();
  const probe = {} as Probes;
  const facts: GatheredFacts = {
    registry,
    probe,
    env,
    remember: keep,
    host,
    session,
    cwd,
    repo,
    pluginRoot,
    run,
    workRepo,
    sessionLog,
    settings,
    snapshot,
    now: keep('now', Date.now),
    fixMoment: (where) => void moment(where),
    notCode: (given) => ignored(required(given)),
    repoAt: (path) => keep(`repo ${path}`, () => findRepo(path)),
    checkout(where) {
      const branch = branchOf(where);
      const createdAt = statSync(join(where.gitDir, 'commondir'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
      return {
        branch,
        operation: unfinishedOperation(where),
        onTrunk: trunkNames(where).includes(branch ?? ''),
        createdAt,
      };
    },
    attended: () => place.attended ?? sessionLog('opened').at(-1)?.attended ?? true,
    openRuns: () => (repo ? openRunIds(repo).map((id) => loadRun(repo, id)) : []),
    otherRuns: () =>
      facts
        .openRuns()
        .filter(
          (other) => other.id !== run()?.id && (!session || other.session !== session || other.phase === 'paused'),
        ),
    ofRun: (id) => untilNextRecord(`run ${id}`, () => gatherFacts({ ...place, runId: id }, lasting)),
    runFolder: ({ id }) => runFolder(required(repo), id),
    position: () =>
      untilNextRecord('position', () => {
        const current = run();
        return current && locate(current, facts);
      }),
    positionWasRead: () => ledgers.has('position'),
    forgetSession() {
      for (const key of ledgers.keys()) if (/^(session|ignored)/.test(key)) ledgers.delete(key);
    },
    changedSince(mark, given) {
      const now = snapshot(given);
      return keep(`changed ${mark.tree} ${now.tree}`, () =>
        changedPaths(required(given), mark, now, ignored(required(given))),
      );
    },
    read: (path) => readText(workPath(path)),
    exists: (path) => existsSync(workPath(path)),
    commandsIn: (line) => keep(`commands ${line}`, () => commandsIn(line)),
    checkLine: (line, from, root) =>
      readCheckLine(line, {
        root,
        cwd: from,
        enter: (folder, target) => realPath(resolve(folder, target.replace(/^~(?=\/|$)/, homeFolder(env)))),
        packageFolder: (folder) => packageFolder(root, folder),
      }),
    withoutPager: (line) => withoutPager(line),
    realPath,
    trunks: trunkNames,
  };
  Object.assign(probe, ...registry.features.map(({ probes }) => probes?.(facts)));
  return facts;
}
