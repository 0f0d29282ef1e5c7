export { cleanup } from '../cleanup/command';
export { unit } from '../orchestrate/command';
export { pr } from '../pr/command';
