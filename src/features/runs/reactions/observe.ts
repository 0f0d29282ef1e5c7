import { lookUp } from '../../../core/content/catalog';
import type { HookEvent } from '../../../core/events/event';
import { reaction } from '../../../core/events/reaction';
import { pawlCalls } from '../../../core/events/shell-calls';
import { activeRun, type Facts } from '../../../core/run/facts';
import { firstOpenStep, type Run } from '../../../core/run/fold';
import { artifactKind } from '../../../core/run/step-document';
import { clip } from '../../../lib/text/excerpt';
import { matchesAny, pathWithin } from '../../../lib/text/paths';

const PROMPT_CHARS = 2000;

export const recordPrompt = reaction('open', ['prompt'], ({ human, text }) =>
  human ? { session: [{ type: 'prompted', text: clip(text, PROMPT_CHARS) }] } : undefined,
);

export const recordSkill = reaction('record', ['skill'], ({ name }, facts) => ({
  session: [{ type: 'read', name: lookUp(facts.probe.catalog().entries, name)?.name ?? name }],
}));

function claims(event: HookEvent<'before-shell' | 'after-shell' | 'before-agent'>, run: Run, facts: Facts): boolean {
  // Here `pawl next` prints the worktree's run in any session, and one that dispatches its brief is carrying it on.
  if (event.kind === 'before-agent') return !facts.host.can.showAgentResults && event.prompt.includes(run.id);
  // Only a run that this host's agent opened or resumed, with no session id to give it.
  if (run.session || run.host !== facts.host.name) return false;
  const names = pawlCalls(event.command, facts).map(([name]) => name);
  if (names.includes('start') || names.includes('resume')) return event.kind === 'after-shell';
  // The event after `pawl start` was missed. The session that goes on with the run takes it.
  return names.length > 0 && run.root === facts.repo?.root && !activeRun(facts);
}

/** Where the agent's shell has no session id, a run is bound to its session here. */
export const adoptRun = reaction('open', ['before-shell', 'after-shell', 'before-agent'], (event, facts) => {
  const mentioned = (event.kind === 'before-agent' ? event.prompt : event.command).includes('pawl');
  if (event.agent || !facts.session || !mentioned) return undefined;
  const run = facts
    .otherRuns()
    .findLast((other) => other.phase === 'open' && !other.start.parent && claims(event, other, facts));
  return run && { adopt: run.id };
});

/** Saving a plan or spec where such files live names it, which saves the agent a command. */
export const nameArtifact = reaction('record', ['after-edit'], ({ path }, facts) => {
  const run = /\.md$/i.test(path) ? activeRun(facts) : undefined;
  const step = run && firstOpenStep(run);
  const gate = step?.gates.find(({ name }) => name === 'artifact');
  const inner = run && pathWithin(run.root, facts.realPath(path));
  if (!step || !gate || !inner || !matchesAny(facts.settings().planFolders)(inner)) return undefined;
  const fits = artifactKind(gate) === facts.probe.kindOf(inner, facts.read(path) ?? '');
  return fits ? { run: [{ type: 'named', step: step.key, path: inner }] } : undefined;
});
