export { artifactFaults } from '../../features/plans/lint/artifact';
export { isHostPlan, kindOf } from '../../features/plans/lint/kind';
export { checkPlan, lintDocument } from '../../features/plans/lint/lint';
export { rulePages } from '../../features/plans/lint/rule-pages';
export { readPlan } from '../../features/plans/read/read-plan';
