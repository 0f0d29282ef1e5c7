export { catalogJson, catalogText, compileContent, lintContent, withProjectPlaybooks } from '../content/compile';
