import { findPlaybook } from '../../content/catalog';
import { closingStep } from '../closing-step';
import type { Source } from '../source';

export const playbook: Source = {
  kind: 'playbook',
  accepts: ({ isFile }) => !isFile,
  open({ target, goal }, facts) {
    const { name, intro, steps, front } = findPlaybook(facts.catalog(), target);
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
