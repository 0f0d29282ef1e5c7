export { report } from '../report/command';
