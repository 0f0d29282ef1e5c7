export { artifactFaults } from '../lint/artifact';
export { isHostPlan, kindOf } from '../lint/kind';
export { checkPlan, lintDocument } from '../lint/lint';
export { rulePages } from '../lint/rule-pages';
export { readPlan } from '../plan/read-plan';
