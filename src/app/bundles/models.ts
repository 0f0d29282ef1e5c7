export { evaluate } from '../../features/eval/commands/evaluate';
export { review } from '../../features/second-opinion/commands/review';
