export { parseSettings } from '../../system/settings/parse';
