export { cleanup } from '../cli/cleanup/command';
export { unit } from '../cli/orchestrate/command';
export { pr } from '../cli/pr/command';
