// What the build and `npm run docs` read from the source.
import { gateRules } from '../core/rules';
import { catalogJson, compileContent } from '../features/playbooks/io/compile';
import { registry } from './registry';

export { rulePages } from '../features/plans/lint/rule-pages';
export { registry };

export const gates = gateRules(registry);

export const catalogText = (root: string): string => catalogJson(compileContent(root, gates).entries);
