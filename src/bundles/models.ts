export { evaluate } from '../cli/eval/evaluate';
export { review } from '../cli/panel/review';
