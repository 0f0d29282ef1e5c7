export { parseSettings } from '../settings/parse';
