export { config } from '../../features/settings/commands/config';
