import { join } from 'node:path';
import { pluginRoot } from './folders';

/** Loads one of `src/bundles/` on demand, so that a hook pays only for the parsers that it uses. */
export const loadBundle = <Exports>(name: string): Exports => require(join(pluginRoot, 'dist', `${name}.cjs`));
