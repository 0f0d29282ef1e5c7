export { readCheckLine, withoutPager } from '../shell/check-line';
export { commandsIn } from '../shell/unwrap';
