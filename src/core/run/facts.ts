import type { CheckLine } from '../../lib/shell/check-line';
import type { SimpleCommand } from '../../lib/shell/syntax';
import { pathWithin } from '../../lib/text/paths';
import type { Catalog } from '../content/catalog';
import type { SessionEntry, SessionRecord } from '../ledger/schema';
import type { Registry } from '../rules';
import type { Settings } from '../settings/settings';
import type { Mark, Repo, Snapshot } from './code';
import { firstOpenStep, type Run } from './fold';
import type { StepContext } from './gate';
import type { HostProfile } from './host';
import type { Position } from './position';

/** Nobody is there to answer a question: the session is headless, or the run was set to go on alone. */
export const nobodyThere = (facts: Facts): boolean =>
  !facts.attended() || facts.registry.features.some(({ unattended }) => unattended?.(facts));

/** Facts that only one feature knows how to find. It adds their types here by declaration merging, and finds them in its `io/`. */
export interface Probes {
  /** The skills, playbooks and principles, with the project's own. */
  catalog: () => Catalog;
}

/**
 * The world as the pure core sees it. Nothing here writes, and each answer is worked out once, when first asked,
 * so that an event pays only for the facts that its decision needs.
 */
export interface Facts {
  readonly registry: Registry;
  readonly probe: Probes;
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
  readonly sessionLog: <Type extends SessionRecord['type']>(type: Type) => readonly SessionEntry<Type>[];
  /** The session's run: its newest open one, else the one it last had. */
  readonly run: () => Run | undefined;
  /** Every run in the repository that is open or paused. */
  readonly openRuns: () => readonly Run[];
  /** The repository's other live runs: those that are paused, and those of no session or of another. */
  readonly otherRuns: () => readonly Run[];
  /** The same world, with another run as its subject. */
  readonly ofRun: (id: string) => Facts;
  readonly runFolder: (run: Run) => string;
  /** Where the run stands once every step whose gates hold has closed. */
  readonly position: () => Position | undefined;
  /** The code in `repo` (by default `workRepo`), with `byproducts` left out beside those on record. */
  readonly snapshot: (repo?: Repo, byproducts?: readonly string[]) => Snapshot;
  /** Notes which files differ now, so that a later `snapshot` describes this moment. Costs one git call, not four. */
  readonly fixMoment: (repo: Repo) => void;
  readonly changedSince: (mark: Mark, repo?: Repo) => readonly string[];
  /** A file's text, by a path from the work's checkout or an absolute one. */
  readonly read: (path: string) => string | undefined;
  readonly exists: (path: string) => boolean;
  /** Every command that a shell line would run. */
  readonly commandsIn: (line: string) => readonly SimpleCommand[];
  readonly checkLine: (line: string, cwd: string, root: string) => CheckLine;
  readonly withoutPager: (line: string) => string;
  /** A path with its links followed, as far as it exists. */
  readonly realPath: (path: string) => string;
  /** The names that the main branch goes by. */
  readonly trunks: (repo: Repo) => readonly string[];
}

/** The session's run while its gates apply. */
export function activeRun(facts: Facts): Run | undefined {
  const run = facts.run();
  return run?.phase === 'open' ? run : undefined;
}

/** The open run's step as the ledger has it, which costs no look at the tree. */
export function openStep(facts: Facts): StepContext | undefined {
  const run = activeRun(facts);
  const step = run && firstOpenStep(run);
  return step && { run, step, facts };
}

export type CurrentStep = StepContext & NonNullable<Position['current']>;

/** The open run's step once its gates have been judged, with what it needs. */
export function currentStep(facts: Facts): CurrentStep | undefined {
  const { run, current } = facts.position() ?? {};
  return current && run?.phase === 'open' ? { ...current, run, facts } : undefined;
}

/** `/pawl:off` lasts for the session, or until `/pawl:on`. */
export const isSwitchedOff = (sessionLog: Facts['sessionLog']): boolean => sessionLog('switched').at(-1)?.off ?? false;

/** A file's path from the top of its checkout, if that is one of this project's. */
export function pathInProject(file: string, facts: Facts): string | undefined {
  const repo = facts.repoAt(file);
  return repo && repo.commonDir === facts.repo?.commonDir ? pathWithin(repo.root, facts.realPath(file)) : undefined;
}
