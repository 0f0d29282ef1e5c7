import { findPlaybook } from '../../core/content/catalog';
import { closingStep } from '../../core/run/closing-step';
import type { Source } from '../../core/run/source';

export const playbook: Source = {
  kind: 'playbook',
  accepts: ({ isFile }) => !isFile,
  open({ target, goal }, facts) {
    const { name, intro, steps, front } = findPlaybook(facts.probe.catalog(), target);
    return {
      source: { kind: 'playbook', name, digest: '' },
      goal,
      preamble: intro,
      steps: [...steps, closingStep],
      notes: intro ? [intro] : [],
      ...(front.nests && { nests: true }),
    };
  },
};
