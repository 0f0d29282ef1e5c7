import type { Catalog } from '../../features/playbooks/catalog';
import type { CheckLine } from '../../lib/shell/check-line';
import type { SimpleCommand } from '../../lib/shell/syntax';
import type { Repo } from '../../system/git/repo';
import type { Mark, Snapshot } from '../../system/git/snapshot';
import type { Settings } from '../../system/settings/settings';
import type { SessionEntry, SessionRecord } from '../ledger/schema';
import type { Run } from './fold';
import type { Position } from './position';

export type ModelRole = 'mechanical' | 'code' | 'judgement' | 'hardest';

/** What the core needs to know of an editor. */
export interface HostProfile {
  readonly name: string;
  /** Its events show a subagent's result, so reported verdicts are refused. */
  readonly observesAgents: boolean;
  /** Its events show the exit code of a plain command. */
  readonly observesChecks: boolean;
  /** Its events show that a skill was loaded. */
  readonly observesSkills: boolean;
  /** The session hook brings the bootstrap, because nothing else on this host does. */
  readonly injectsBootstrap: boolean;
  readonly agentTool: string;
  readonly agentType: (agent: 'implementer' | 'reviewer' | 'explorer') => string;
  readonly models: Readonly<Record<ModelRole, string>>;
  /** A message as this host's model and user need it: how to reach `pawl`, and how slash commands are typed. */
  readonly localise: (text: string) => string;
}

/**
 * The world as the pure core sees it. Nothing here writes, and each answer is worked out once, when first asked,
 * so that an event pays only for the facts that its decision needs.
 */
export interface Facts {
  readonly host: HostProfile;
  readonly session: string | undefined;
  readonly cwd: string;
  /** When the event or command began. */
  readonly now: number;
  readonly pluginRoot: string;
  /** The checkout that holds `cwd`. */
  readonly repo: Repo | undefined;
  readonly repoAt: (path: string) => Repo | undefined;
  /** The checkout where the work is: the run's, else `repo`. Undefined if it was deleted. */
  readonly workRepo: () => Repo | undefined;
  readonly checkout: (repo: Repo) => {
    branch?: string | undefined;
    operation?: string | undefined;
    onTrunk: boolean;
    createdAt: number;
  };
  readonly attended: () => boolean;
  readonly settings: () => Settings;
  readonly catalog: () => Catalog;
  readonly sessionLog: <Type extends SessionRecord['type']>(type: Type) => readonly SessionEntry<Type>[];
  /** The session's run: its newest open one, else the one it last had. */
  readonly run: () => Run | undefined;
  /** The repository's other live runs: those that are paused, and those of no session or of another. */
  readonly otherRuns: () => readonly Run[];
  /** The same world, with another run as its subject. */
  readonly ofRun: (id: string) => Facts;
  readonly runFolder: (run: Run) => string;
  /** Where the run stands once every step whose gates hold has closed. */
  readonly position: () => Position | undefined;
  /** The code in `repo` (by default `workRepo`), with `byproducts` left out beside those on record. */
  readonly snapshot: (repo?: Repo, byproducts?: readonly string[]) => Snapshot;
  /** Makes `snapshot` speak of this moment, however much later it is asked for. Costs one git call, not four. */
  readonly fixMoment: (repo: Repo) => void;
  readonly changedSince: (mark: Mark, repo?: Repo) => readonly string[];
  /** `git diff` of the code from a commit to the files on disk. */
  readonly diffSince: (commit: string, repo: Repo) => string;
  /** A file's text, by a path from the work's checkout or an absolute one. */
  readonly read: (path: string) => string | undefined;
  readonly exists: (path: string) => boolean;
  /** Every command that a shell line would run. */
  readonly commandsIn: (line: string) => readonly SimpleCommand[];
  readonly checkLine: (line: string, cwd: string, root: string) => CheckLine;
  readonly withoutPager: (line: string) => string;
  /** The Markdown readers and the linter, which are slow to load. */
  readonly documents: () => typeof import('../../app/bundles/documents');
}

/** The session's run while its gates apply. */
export function activeRun(facts: Facts): Run | undefined {
  const run = facts.run();
  return run?.phase === 'open' ? run : undefined;
}
