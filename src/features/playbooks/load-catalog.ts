import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pluginRoot } from '../../system/plugin/folders';
import { loadBundle } from '../../system/plugin/load-bundle';
import type { Catalog, Entry } from './catalog';

export const CATALOG_FILE = 'dist/catalog.json';
export const PROJECT_PLAYBOOKS = '.pawl/playbooks';

let shipped: readonly Entry[] | undefined;

/** The compiled content, with the project's own playbooks added or in place of those of the same name. */
export function loadCatalog(root: string | undefined): Catalog {
  shipped ??= JSON.parse(readFileSync(join(pluginRoot, CATALOG_FILE), 'utf8')) as Entry[];
  if (root === undefined || !existsSync(join(root, PROJECT_PLAYBOOKS))) return { entries: shipped, faults: [] };
  return loadBundle<typeof import('../../app/bundles/content')>('content').withProjectPlaybooks(shipped, root);
}
