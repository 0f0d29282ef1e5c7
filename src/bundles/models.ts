export { review } from '../panel/review';
