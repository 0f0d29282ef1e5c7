export { type NotCode, readStatus as takeGlance } from './status';
