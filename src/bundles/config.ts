export { config } from '../cli/settings/config';
