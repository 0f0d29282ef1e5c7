import { reaction } from '../../../core/events/reaction';
import { activeRun } from '../../../core/run/facts';
import { artifactKind } from '../../../core/run/step-document';
import { matchesAny } from '../../../lib/text/glob';
import { pathWithin } from '../../../lib/text/paths';

/** Saving a plan or spec where such files live names it, which saves the agent a command. */
export const nameArtifact = reaction('record', ['after-edit'], ({ path }, facts) => {
  const run = /\.md$/i.test(path) ? activeRun(facts) : undefined;
  const step = run?.steps.find(({ key }) => !run.closed.has(key));
  const gate = step?.gates.find(({ name }) => name === 'artifact');
  const inner = run && pathWithin(run.root, facts.realPath(path));
  if (!step || !gate || !inner || !matchesAny(facts.settings().planFolders)(inner)) return undefined;
  const fits = artifactKind(gate) === facts.probe.kindOf(inner, facts.read(path) ?? '');
  return fits ? { run: [{ type: 'named', step: step.key, path: inner }] } : undefined;
});
