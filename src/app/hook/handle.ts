import { combine, type Decided, decide } from '../../core/events/decide';
import type { HookEvent } from '../../core/events/event';
import { lanesOfEvent } from '../../core/events/lanes-of-event';
import { type Decision, ifNew, STAGES } from '../../core/events/reaction';
import { typedCommand } from '../../core/events/typed-command';
import { isSwitchedOff } from '../../core/run/facts';
import { isSilenced, type Later } from '../../hosts/host';
import { messageOf } from '../../lib/problem';
import { clip } from '../../lib/text/excerpt';
import { replaceFile } from '../../system/files';
import { forgetOldSessions } from '../../system/ledger/sessions';
import { expireOld, joinHomes } from '../../system/ledger/upkeep';
import type { Place } from '../../system/workspace/gather-facts';
import { openWorkspace, type Workspace } from '../../system/workspace/workspace';

/** Hosts drop or truncate longer context. */
const MAX_CONTEXT_CHARS = 9500;

function attempt(work: () => void): Decided {
  try {
    work();
    return {};
  } catch (error) {
    return { failures: [messageOf(error)] };
  }
}

/** `/pawl:off` lasts for the session, or until `/pawl:on`. True while Pawl is off. */
function followSwitch(event: HookEvent, workspace: Workspace): boolean {
  const typed = typedCommand(event)?.name;
  if (typed === 'off' || typed === 'on') workspace.recordInSession([{ type: 'switched', off: typed === 'off' }]);
  return isSwitchedOff(workspace.facts().sessionLog);
}

/** A failure is told to the user once, not at every event. */
function failureNotice(failures: readonly string[], workspace: Workspace): Decision {
  if (failures.length === 0) return {};
  const notice = `A Pawl hook failed and let the action through: ${[...new Set(failures)].join(' ')}`;
  let repeated = false;
  attempt(() => {
    const told = ifNew(workspace.facts(), 'failure', notice);
    repeated = !told;
    if (told) workspace.recordInSession([told]);
  });
  return repeated ? {} : { notice };
}

/** Decides one event and writes what follows from it. */
export function handle(event: HookEvent, place: Place, later: Later): Decision {
  if (isSilenced(place.env)) return {};
  // In an agent that Pawl itself runs, hooks only guard, and nobody is there to ask.
  if (place.env.PAWL_AGENT) {
    if (event.kind !== 'before-shell' && event.kind !== 'before-edit') return {};
    const { PAWL_AGENT, ...env } = place.env;
    const inRun = { ...place, env, attended: false, runId: env.PAWL_AGENT_RUN || undefined };
    const decision = handle(event, inRun, later);
    return decision.permission === 'deny' ? decision : {};
  }
  const workspace = openWorkspace(place);
  let off = false;
  const decisions = [attempt(() => (off = followSwitch(event, workspace)))];
  if (off) return {};
  const { repo, cwd } = workspace.facts();
  if (repo && !place.runId) attempt(() => joinHomes(repo, cwd));
  let lanes: string[] = [];
  if (!place.runId) attempt(() => (lanes = lanesOfEvent(event, workspace.facts())));
  // An agent that may belong to any of several lanes cannot be told what its lane still needs.
  const inLane = lanes.length > 1 && event.kind === 'agent-stop' ? { ...event, continued: true } : event;
  if (lanes.length > 0) return combine(lanes.map((runId) => handle(inLane, { ...place, runId }, later)));
  for (const stage of STAGES) {
    const decision = decide(stage, event, workspace.facts());
    const { adopt } = decision;
    if (adopt) decisions.push(attempt(() => workspace.bind(adopt)));
    const written = [
      ...(decision.files ?? []).map(({ path, text }) => attempt(() => replaceFile(path, text))),
      attempt(() => workspace.record(decision.run ?? [])),
      attempt(() => workspace.recordInSession(decision.session ?? [])),
    ];
    decisions.push(decision, ...written);
    if (decision.permission === 'deny') break;
  }
  const concernsRun =
    workspace.facts().positionWasRead() ||
    decisions.some(({ run = [] }) => run.some(({ type }) => type === 'dispatched'));
  if (concernsRun) decisions.push(attempt(workspace.settle));
  // A failure here shows again in the next event that needs the same facts.
  later(() => attempt(() => workspace.recordInSession(decide('later', event, workspace.facts()).session ?? [])));
  if (event.kind === 'session-start' && place.session) attempt(() => forgetOldSessions(place.env));
  if (event.kind === 'session-start' && repo) later(() => attempt(() => expireOld(repo)));
  const { failures = [], ...decided } = combine(decisions);
  const { notice } = combine([{ notice: decided.notice ?? '' }, failureNotice(failures, workspace)]);
  const texts = Object.entries({ reason: decided.reason, context: decided.context, hold: decided.hold, notice });
  const localised = texts.flatMap(([key, text]) =>
    text ? [[key, clip(place.host.localise(text), MAX_CONTEXT_CHARS)]] : [],
  );
  return { ...decided, ...Object.fromEntries(localised) };
}
