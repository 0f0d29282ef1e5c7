import { findPlaybook } from '../../core/content/catalog';
import { gateRules } from '../../core/rules';
import { closingStep } from '../../core/run/gate';
import type { Source } from '../../core/run/source';
import type { Feature } from '../../system/feature';
import { show } from './commands/show';
import { loadCatalog } from './io/compile';

const playbook: Source = {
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

export const playbooksFeature: Feature = {
  name: 'playbooks',
  sources: [playbook],
  commands: [show],
  probes: ({ remember, repo, registry }) => ({
    catalog: () => remember('catalog', () => loadCatalog(repo?.root, gateRules(registry))),
  }),
};
