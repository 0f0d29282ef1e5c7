import { gateRules } from '../../core/rules';
import type { Feature } from '../../system/feature';
import { show } from './commands/show';
import { loadCatalog } from './io/load-catalog';
import { playbook } from './source';

export const playbooksFeature: Feature = {
  name: 'playbooks',
  sources: [playbook],
  commands: [show],
  probes: ({ remember, repo, registry }) => ({
    catalog: () => remember('catalog', () => loadCatalog(repo?.root, gateRules(registry))),
  }),
};
