export { catalogJson, catalogText, compileContent, lintContent, withProjectPlaybooks } from '../content/compile';
export { gateRules } from '../run/gate-rules';
