export { runProgram as runCheck } from './process/run';
