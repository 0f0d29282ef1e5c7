// What the build and `npm run docs` read from the source.
import { gateRules } from '../core/rules';
import { rulePages } from '../features/plans/lint/rules';
import { catalogJson, compileContent } from '../features/playbooks/io/compile';
import { enforcementPage } from '../hosts/shared/enforcement';
import { registry } from './registry';

export function manual() {
  const gates = gateRules(registry);
  const catalogText = (root: string): string => catalogJson(compileContent(root, gates).entries);
  return { registry, gates, rulePages, catalogText, enforcementPage: (): string => enforcementPage(registry.hosts) };
}
