export { report } from '../cli/report/command';
