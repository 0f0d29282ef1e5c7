export { artifactFaults } from '../lint/artifact';
export { checkPlan, kindOf, lintDocument } from '../lint/lint';
export { readPlan } from '../plan/read-plan';
