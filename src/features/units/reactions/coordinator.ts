import { extname } from 'node:path';
import { isCode } from '../../../core/checks/code-paths';
import { deny, reaction } from '../../../core/events/reaction';
import { type PlacedCommand, pawlCalls, placedCommands } from '../../../core/events/shell-calls';
import { activeRun, type Facts } from '../../../core/run/facts';
import { effectsOf } from '../../../lib/shell/effects';
import { oneLine } from '../../../lib/text/excerpt';
import { pathWithin } from '../../../lib/text/paths';
import { coordinates, haltReason } from '../../pull-requests/coordination';

const OUTPUT = /\.(log|out|tsv|tmp)$/i;

function isProjectCode(path: string, facts: Facts): boolean {
  const repo = facts.repoAt(path);
  const inner =
    repo && repo.commonDir === facts.repo?.commonDir ? pathWithin(repo.root, facts.realPath(path)) : undefined;
  return inner !== undefined && !/^\.(pawl|git)\//.test(inner) && isCode(inner) && !OUTPUT.test(inner);
}

/** Making and clearing folders is housekeeping. */
const writtenBy = (command: PlacedCommand): string[] =>
  effectsOf(command).files.flatMap(({ path, how }) =>
    /^(mkdir|rmdir|ch(mod|own|grp))$/.test(command.words[0] ?? '') || (how === 'remove' && !extname(path))
      ? []
      : [path],
  );

/** Whoever signs off and lands the work must have written none of it. */
export const coordinatorWritesNoCode = reaction('record', ['before-edit', 'before-shell'], (event, facts) => {
  const run = event.agent ? undefined : activeRun(facts);
  if (!run || !coordinates(run)) return undefined;
  const paths = event.kind === 'before-edit' ? [event.path] : placedCommands(event.command, facts).flatMap(writtenBy);
  return paths.some((path) => isProjectCode(path, facts))
    ? deny('The coordinator writes no code. Give it to an owner: `pawl unit add`.')
    : undefined;
});

export const ownersObey = reaction('record', ['before-edit', 'before-shell'], (event, facts) => {
  const run = event.agent && activeRun(facts);
  if (!run || !coordinates(run)) return undefined;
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
