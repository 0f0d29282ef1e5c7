export { judge } from '../guard/judge';
export { readCheckLine, withoutPager } from '../shell/check-line';
export { commandsIn } from '../shell/unwrap';
