import { join } from 'node:path';
import fs from 'fs-extra';
import type { Entry } from '../core/content/catalog';
import { settingsSchemas } from '../core/settings/schema';
import type { PluginInfo } from '../hosts/set-up';
import { setUps } from './hosts';

/** The committed files that `pawl compile` keeps fresh, by path. */
export function generatedFiles(root: string, entries: readonly Entry[]): Map<string, string> {
  const plugin: PluginInfo = fs.readJsonSync(join(root, 'plugin.json'));
  const files = {
    ...Object.assign({}, ...setUps().map(({ manifests }) => manifests(plugin, entries))),
    'schemas/settings.schema.json': { $schema: 'http://json-schema.org/draft-07/schema#', ...settingsSchemas.settings },
  };
  return new Map(
    Object.entries(files).map(([path, value]) => [
      path,
      typeof value === 'string' ? value : `${JSON.stringify(value, null, 2)}\n`,
    ]),
  );
}
