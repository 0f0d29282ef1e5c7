export {
  catalogJson,
  catalogText,
  compileContent,
  lintContent,
  withProjectPlaybooks,
} from '../../features/playbooks/compile';
export { gateRules } from '../gate-rules';
