import { type GateRule, inStep } from '../../../core/run/gate';
import { fewOf } from '../../../lib/text/excerpt';
import { readFields } from '../../../lib/text/fields';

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
    const fields = readFields(inStep(context, 'noted').at(-1)?.text ?? '', LABELS);
    const gaps = Object.keys(LABELS).filter((label) => !(label in fields));
    return gaps.length === 0
      ? undefined
      : {
          missing: [
            `The resume note lacks ${gaps.map((label) => `${label}:`).join(' ')} Give it whole: \`pawl done "NOTE"\`.`,
          ],
        };
  },
};

export const saved: GateRule = {
  name: 'saved',
  holds: 'No change to the code is left uncommitted.',
  skippable: true,
  need({ facts }) {
    const loose = Object.keys(facts.snapshot().dirty);
    return loose.length === 0
      ? undefined
      : { missing: [`Not committed: ${fewOf(loose, 5)}. Commit it, or \`pawl skip "REASON"\`.`] };
  },
};
