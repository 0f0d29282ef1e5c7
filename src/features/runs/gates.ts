import { hasGate } from '../../core/run/fold';
import { type GateRule, lastNote } from '../../core/run/gate';
import { artifactKind, artifactPaths } from '../../core/run/step-document';
import { fewOf, oneLine } from '../../lib/text/excerpt';
import { readFields } from '../../lib/text/fields';
import { uncommittedWork } from '../changes/users-edits';

export const note: GateRule = {
  name: 'note',
  holds: 'The agent recorded what it found or did, with `pawl done NOTE`.',
  skippable: true,
  need(context) {
    if (lastNote(context) !== undefined) return undefined;
    const { run, step } = context;
    const next = run.steps[run.steps.findIndex(({ key }) => key === step.key) + 1];
    // Where a check comes next anyway, the note saves a turn by going with it.
    const checkIsDue = hasGate(step, 'green') || hasGate(step, 'red') || (next && hasGate(next, 'red'));
    return checkIsDue && !hasGate(step, 'approval')
      ? { missing: ['Record the result and check: `pawl check --done "NOTE"`.'], covers: 'not-checked' }
      : { missing: ['Record the result: `pawl done "NOTE"`.'] };
  },
};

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
    const faultsOf = (path: string) =>
      facts.probe.artifactFaults({ path, kind, root: run.root, settings: facts.settings() }).slice(0, 5);
    const missing = paths.flatMap(faultsOf).map((fault) => oneLine(fault, 300));
    return missing.length === 0 ? undefined : { missing: [...missing, 'Mend the file, then `pawl next`.'], work: true };
  },
};

const LABELS = {
  Intent: ['intent', 'goal'],
  Progress: ['progress'],
  Verified: ['verified'],
  Next: ['next', 'next steps', 'next step'],
  Files: ['files'],
  Traps: ['traps'],
};

export const handover: GateRule = {
  name: 'handover',
  holds: `The step's last note has a line for each of ${Object.keys(LABELS).join(', ')}.`,
  skippable: true,
  need(context) {
    const fields = readFields(lastNote(context) ?? '', LABELS);
    const gaps = Object.keys(LABELS).flatMap((label) => (label in fields ? [] : `${label}:`));
    if (gaps.length === 0) return undefined;
    return { missing: [`The resume note lacks ${gaps.join(' ')} Give it whole: \`pawl done "NOTE"\`.`] };
  },
};

export const saved: GateRule = {
  name: 'saved',
  holds: 'No change to the code is left uncommitted.',
  skippable: true,
  need({ facts }) {
    const loose = Object.keys(facts.snapshot().dirty);
    if (loose.length === 0) return undefined;
    return { missing: [`Not committed: ${fewOf(loose, 5)}. Commit it, or \`pawl skip "REASON"\`.`] };
  },
};

/** A plan's work is committed before it is reviewed. Files that lay there untouched from the start are not its work. */
export const committed: GateRule = {
  name: 'committed',
  need({ run, facts }) {
    const loose = uncommittedWork(run, facts);
    if (loose.length === 0) return undefined;
    return { missing: [`Not committed: ${fewOf(loose)}. \`git add\` and \`git commit\` the work.`] };
  },
};
