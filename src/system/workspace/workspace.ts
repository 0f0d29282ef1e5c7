import type { RunRecord, SessionRecord } from '../../core/ledger/schema';
import type { Repo } from '../../core/run/code';
import { openLanes, withRecords } from '../../core/run/fold';
import { requestOf } from '../../core/run/request';
import { UsageError } from '../../lib/problem';
import { appendToRun } from '../ledger/runs';
import { appendToSession } from '../ledger/sessions';
import { type GatheredFacts, gatherFacts, type Memory, type Place } from './gather-facts';

/** The shell around the pure core: it gathers facts, and writes what was decided. */
export interface Workspace {
  readonly place: Place;
  readonly facts: () => GatheredFacts;
  /** Appends to the run, after whatever already followed from the evidence. */
  readonly record: (records: readonly RunRecord[]) => void;
  /** Makes a run this session's, open again if it was paused, and the subject of what follows. */
  readonly bind: (runId: string) => void;
  /** Makes a run the subject of what follows. */
  readonly select: (runId: string) => void;
  readonly recordInSession: (records: readonly SessionRecord[]) => void;
  /** Closes the steps whose gates hold, and writes the brief that the next dispatch points to. */
  readonly settle: () => void;
  /** Forgets what it has seen of the files, after a command that may have changed them. */
  readonly refresh: () => void;
  readonly workRepo: () => Repo;
}

export function openWorkspace(given: Place): Workspace {
  let place = given;
  const lasting: Memory = new Map();
  let facts = gatherFacts(place, lasting);

  function select(runId: string): void {
    place = { ...place, runId };
    facts = gatherFacts(place, lasting);
  }

  function record(records: readonly RunRecord[]): void {
    const all = [...((facts.positionWasRead() && facts.position()?.pending) || []), ...records];
    const run = all.length > 0 ? facts.run() : undefined;
    if (!run || !facts.repo) return;
    appendToRun(facts.repo, run.id, all);
    const before = facts;
    // A run that has just ended stays the subject of this command, even if it was started inside another.
    select(run.id);
    for (const mirror of place.registry.features.flatMap(({ mirrors = [] }) => mirrors))
      mirror(withRecords(run, all), all, before);
  }

  function workRepo(): Repo {
    const repo = facts.workRepo();
    if (!repo) throw new UsageError("The run's checkout is gone. `pawl status` says how to go on.");
    return repo;
  }

  function settle(): void {
    const run = facts.run();
    const lanes = run ? openLanes(run) : [];
    for (const lane of lanes) openWorkspace({ ...place, runId: lane.run }).settle();
    if (run && lanes.length > 0) select(run.id);
    if (facts.position()?.pending.length) record([]);
    for (const { prepare } of place.registry.features) prepare?.(workspace);
  }

  const workspace: Workspace = {
    place: given,
    facts: () => facts,
    select,
    bind(runId) {
      const { session, host } = place;
      const asking = facts;
      select(runId);
      // A run that was started from a shell with no session id could not know the user's words.
      const run = facts.run();
      const request = run && !run.session && !run.start.request && requestOf(asking);
      record([{ type: 'bound', host: host.name, ...(session && { session }), ...(request && { request }) }]);
    },
    record,
    settle,
    workRepo,
    recordInSession(records) {
      if (!place.session || records.length === 0) return;
      try {
        appendToSession(place.env, place.session, records);
      } catch (error) {
        if (!place.maybeSandboxed) throw error;
      }
      facts.forgetSession();
    },
    refresh() {
      lasting.clear();
      facts = gatherFacts(place, lasting);
    },
  };
  return workspace;
}
