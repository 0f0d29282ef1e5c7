export { decideSpawn } from '../../features/units/spawn';
