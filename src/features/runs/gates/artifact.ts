import type { GateRule } from '../../../core/run/gate';
import { artifactKind, artifactPaths } from '../../../core/run/step-document';
import { oneLine } from '../../../lib/text/excerpt';

export const artifact: GateRule = {
  name: 'artifact',
  holds:
    'The file exists, is not cut short, its references resolve, and it lints clean. Give paths, or a kind (`plan`, ' +
    '`spec`, `skill`, `playbook`, `task-plan`, `file`) for a file that the agent names with `pawl done PATH`.',
  skippable: true,
  need(context, gate) {
    const { run, facts } = context;
    const kind = artifactKind(gate) ?? 'file';
    const paths = artifactPaths(context, gate);
    if (paths.length === 0) return { missing: [`Save the ${kind}, then name it: \`pawl done PATH\`.`] };
    const missing = paths.flatMap((path) =>
      facts.probe
        .artifactFaults({ path, kind, root: run.root, settings: facts.settings() })
        .slice(0, 5)
        .map((fault) => oneLine(fault, 300)),
    );
    return missing.length === 0 ? undefined : { missing: [...missing, 'Mend the file, then `pawl next`.'], work: true };
  },
};
