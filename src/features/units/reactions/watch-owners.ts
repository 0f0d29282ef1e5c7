import { reaction } from '../../../core/events/reaction';
import { activeRun, type Facts } from '../../../core/run/facts';
import { entriesOf, type Run } from '../../../core/run/fold';
import { openStepKey } from '../../../core/run/steps';
import { coordinates } from '../../pull-requests/coordination';
import { AUDIT_MINUTES, auditText, auditUnits } from '../audit';
import { decideSpawn } from '../spawn';
import { unitsOf } from '../units';

const HEARTBEAT_MS = 5 * 60_000;

function coordinatingRun(facts: Facts): Run | undefined {
  const run = activeRun(facts);
  return run && coordinates(run) ? run : undefined;
}

export const admitOwners = reaction('record', ['before-agent'], (event, facts) => {
  const run = activeRun(facts);
  if (!run || !(coordinates(run) || entriesOf(run, 'verification').length > 0)) return undefined;
  return decideSpawn(event, run, facts);
});

export const ownerActive = reaction('record', ['after-shell', 'before-edit', 'after-edit'], ({ agent }, facts) => {
  const run = agent && coordinatingRun(facts);
  if (!run || !agent) return undefined;
  const last = entriesOf(run, 'owner-active').findLast((sign) => sign.agent === agent.id);
  return last && facts.now - Date.parse(last.at) < HEARTBEAT_MS
    ? undefined
    : { run: [{ type: 'owner-active', agent: agent.id }] };
});

/** Hooks have no timer, so the audit rides on the coordinator's own events, and speaks only when it has found something. */
export const periodicAudit = reaction('tell', ['prompt', 'after-agent', 'after-shell'], ({ agent }, facts) => {
  const run = agent ? undefined : coordinatingRun(facts);
  const last = run && entriesOf(run, 'audited').findLast(({ flagged }) => flagged.length > 0);
  if (!run || (last && facts.now - Date.parse(last.at) < AUDIT_MINUTES * 60_000)) return undefined;
  const flagged = auditUnits(run, unitsOf(run), facts.now);
  return flagged.length > 0
    ? { context: auditText(flagged), run: [{ type: 'audited', step: openStepKey(run), flagged }] }
    : undefined;
});
