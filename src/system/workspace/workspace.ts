import { mirrors } from '../../app/mirrors';
import { assignmentAt } from '../../core/agents/dispatch';
import { boundAt, inFlight } from '../../core/agents/rounds';
import type { RunRecord, SessionRecord } from '../../core/ledger/schema';
import { entriesOf, withRecords } from '../../core/run/fold';
import { openLanes } from '../../core/run/lanes';
import { requestOf } from '../../core/run/request';
import { reviewerBrief } from '../../features/reviews/reviewer-brief';
import { type History, implementerBrief, reviewSubject } from '../../features/reviews/run-briefs';
import { UsageError } from '../../lib/problem/errors';
import { replaceFile } from '../files';
import { baseAfterRebase, diffSince } from '../git/changes';
import { appendToRun } from '../ledger/runs';
import { appendToSession } from '../ledger/sessions';
import { type GatheredFacts, gatherFacts, type Memory, type Place } from './gather-facts';

const recordVerdict = (run: string): string =>
  `\n## Record your verdict\n\nRun \`pawl verdict --run ${run} pass\`. For a failure, put \`fail "[important] path:line text"\` in place of \`pass\`, with one argument per finding.\n`;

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
  readonly history: () => History;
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
    for (const mirror of mirrors) mirror(withRecords(run, all), all, before);
  }

  function history(): History {
    const repo = facts.workRepo();
    if (!repo) throw new UsageError("The run's checkout is gone. `pawl status` says how to go on.");
    return {
      repo,
      base: (commit) => baseAfterRebase(repo, commit),
      diff: (commit) => diffSince(repo, commit, facts.snapshot(), facts.notCode()),
    };
  }

  function settle(): void {
    const run = facts.run();
    const lanes = run ? openLanes(run) : [];
    for (const lane of lanes) openWorkspace({ ...place, runId: lane.run }).settle();
    if (run && lanes.length > 0) select(run.id);
    if (facts.position()?.pending.length) record([]);
    const position = facts.position();
    const assignment = position && assignmentAt(position, facts);
    if (!assignment) return;
    const { context, need, briefPath } = assignment;
    const latest = context.run.dispatches.at(-1);
    const beingRead =
      latest?.kind === need.kind &&
      inFlight(context, latest) &&
      (!need.review || latest.tree === facts.snapshot().tree);
    if (beingRead && facts.exists(briefPath)) return;
    const brief = need.review
      ? reviewerBrief(reviewSubject(context, need.review, history()))
      : implementerBrief(assignment, history());
    const last = entriesOf(context.run, 'reported').findLast(({ seq }) => seq > boundAt(context.run));
    const reportsShow = facts.host.observesAgents || (last?.status ?? last?.pass) !== undefined;
    const reporting = need.review && !reportsShow ? facts.host.localise(recordVerdict(context.run.id)) : '';
    replaceFile(briefPath, brief + reporting);
  }

  return {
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
    history,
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
}
