export { decideSpawn } from '../orchestrate/spawn';
