export { evaluate } from '../eval/evaluate';
export { review } from '../panel/review';
