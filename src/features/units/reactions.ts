import { extname } from 'node:path';
import { isCode } from '../../core/checks/code-paths';
import { deny, reaction } from '../../core/events/reaction';
import { type PlacedCommand, pawlCalls, placedCommands } from '../../core/events/shell-calls';
import { activeRun, type Facts, pathInProject } from '../../core/run/facts';
import { entriesOf, lastOf, openStepKey, type Run } from '../../core/run/fold';
import { effectsOf } from '../../lib/shell/effects';
import { oneLine } from '../../lib/text/excerpt';
import { coordinates, haltReason } from '../pull-requests/coordination';
import { decideSpawn } from './spawn';
import { AUDIT_MINUTES, auditText, auditUnits } from './units';

const OUTPUT = /\.(log|out|tsv|tmp)$/i;
const HEARTBEAT_MS = 5 * 60_000;

function coordinatingRun(facts: Facts): Run | undefined {
  const run = activeRun(facts);
  return run && coordinates(run) ? run : undefined;
}

function isProjectCode(path: string, facts: Facts): boolean {
  const inner = pathInProject(path, facts);
  return inner !== undefined && !/^\.(pawl|git)\//.test(inner) && isCode(inner) && !OUTPUT.test(inner);
}

/** The files that a command writes. Making folders, removing them and changing modes do not count. */
const writtenBy = (command: PlacedCommand): string[] =>
  effectsOf(command).files.flatMap(({ path, how }) =>
    /^(mkdir|rmdir|ch(mod|own|grp))$/.test(command.words[0] ?? '') || (how === 'remove' && !extname(path))
      ? []
      : [path],
  );

/** Whoever signs off and lands the work must have written none of it. */
const coordinatorWritesNoCode = reaction('record', ['before-edit', 'before-shell'], (event, facts) => {
  if (event.agent || !coordinatingRun(facts)) return undefined;
  const paths = event.kind === 'before-edit' ? [event.path] : placedCommands(event.command, facts).flatMap(writtenBy);
  return paths.some((path) => isProjectCode(path, facts))
    ? deny('The coordinator writes no code. Give it to an owner: `pawl unit add`.')
    : undefined;
});

const ownersObey = reaction('record', ['before-edit', 'before-shell'], (event, facts) => {
  const run = event.agent && coordinatingRun(facts);
  if (!run) return undefined;
  const halt = haltReason(run);
  if (halt) return deny(`The run is halted: ${oneLine(halt)} Change nothing more, and report where you are.`);
  const steers =
    event.kind === 'before-shell' &&
    pawlCalls(event.command, facts).some(
      ([name = '', action = '']) =>
        /^(done|skip|pause|abandon|start|worktree)$/.test(name) ||
        (name === 'unit' && /^(add|send|done|drop|order|halt|go)$/.test(action)),
    );
  return steers ? deny("The run and its units are the coordinator's. Say what you need in your report.") : undefined;
});

const admitOwners = reaction('record', ['before-agent'], (event, facts) => {
  const run = activeRun(facts);
  return run && (coordinates(run) || lastOf(run, 'verification')) && decideSpawn(event, run, facts);
});

const ownerActive = reaction('record', ['after-shell', 'before-edit', 'after-edit'], ({ agent }, facts) => {
  const run = agent && coordinatingRun(facts);
  if (!run || !agent) return undefined;
  const last = entriesOf(run, 'owner-active').findLast((sign) => sign.agent === agent.id);
  const isFresh = last && facts.now - Date.parse(last.at) < HEARTBEAT_MS;
  return isFresh ? undefined : { run: [{ type: 'owner-active', agent: agent.id }] };
});

/** Hooks have no timer, so the audit rides on the coordinator's own events, and speaks only when it has found something. */
const periodicAudit = reaction('tell', ['prompt', 'after-agent', 'after-shell'], ({ agent }, facts) => {
  const run = agent ? undefined : coordinatingRun(facts);
  const last = run && entriesOf(run, 'audited').findLast(({ flagged }) => flagged.length > 0);
  if (!run || (last && facts.now - Date.parse(last.at) < AUDIT_MINUTES * 60_000)) return undefined;
  const flagged = auditUnits(run, facts.now);
  if (flagged.length === 0) return undefined;
  return { context: auditText(flagged), run: [{ type: 'audited', step: openStepKey(run), flagged }] };
});

export const reactions = [coordinatorWritesNoCode, ownersObey, admitOwners, ownerActive, periodicAudit];
