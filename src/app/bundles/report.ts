export { report } from '../../features/report/commands/report';
