import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Catalog, Entry } from '../../../core/content/catalog';
import type { GateRule } from '../../../core/run/gate';
import { pluginRoot } from '../../../system/plugin/folders';
import { PROJECT_PLAYBOOKS, withProjectPlaybooks } from './compile';

export const CATALOG_FILE = 'dist/catalog.json';

let shipped: readonly Entry[] | undefined;

/** The compiled content, with the project's own playbooks added or in place of those of the same name. */
export function loadCatalog(root: string | undefined, gates: readonly GateRule[]): Catalog {
  shipped ??= JSON.parse(readFileSync(join(pluginRoot, CATALOG_FILE), 'utf8')) as Entry[];
  if (root === undefined || !existsSync(join(root, PROJECT_PLAYBOOKS))) return { entries: shipped, faults: [] };
  return withProjectPlaybooks(shipped, root, gates);
}
