export { decideSpawn } from '../hook/unit-spawn';
