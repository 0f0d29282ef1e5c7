export { judge } from '../../features/guard/judge';
export { readCheckLine, withoutPager } from '../../lib/shell/check-line';
export { commandsIn } from '../../lib/shell/unwrap';
