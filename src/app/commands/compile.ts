import { dirname, join } from 'node:path';
import fs from 'fs-extra';
import type { Entry } from '../../core/content/catalog';
import { gateRules } from '../../core/rules';
import { settingsSchemas } from '../../core/settings/schema';
import { CATALOG_FILE, catalogJson, compileContent, withProjectPlaybooks } from '../../features/playbooks/io/compile';
import { type PluginInfo, textsOf } from '../../hosts/set-up';
import { findingLine } from '../../lib/problem';
import { count } from '../../lib/text/excerpt';
import type { Command } from '../../system/cli/command';
import { isFile, readText, replaceFile } from '../../system/files';
import { pluginRoot } from '../../system/plugin/folders';
import { setUps } from '../hosts';

/** A copy of Pawl's source that holds `folder`, else the running plugin. */
function contentRoot(folder: string): string {
  if (isFile(join(folder, 'plugin.json')) && isFile(join(folder, 'hooks/run.cjs'))) return folder;
  return dirname(folder) === folder ? pluginRoot : contentRoot(dirname(folder));
}

/** The committed files that it keeps fresh, by path. */
function generatedFiles(root: string, entries: readonly Entry[]): Map<string, string> {
  const plugin: PluginInfo = fs.readJsonSync(join(root, 'plugin.json'));
  return textsOf({
    ...Object.assign({}, ...setUps().map(({ manifests }) => manifests(plugin, entries))),
    'schemas/settings.schema.json': { $schema: 'http://json-schema.org/draft-07/schema#', ...settingsSchemas.settings },
    [CATALOG_FILE]: catalogJson(entries),
  });
}

export const compile: Command = {
  name: 'compile',
  effect: 'runs',
  usage: '',
  summary:
    "Check every skill, playbook, principle and agent, the project's own playbooks too. Write the catalogue and the host manifests.",
  options: { check: 'Write nothing, and fail if a generated file is stale.' },
  run({ flag, workspace }) {
    const { cwd, repo, registry } = workspace.facts();
    const root = contentRoot(cwd);
    const gates = gateRules(registry);
    const shipped = compileContent(root, gates);
    const faults = [...shipped.faults, ...withProjectPlaybooks(shipped.entries, repo?.root ?? cwd, gates).faults];
    if (faults.length > 0) {
      const lines = [...faults.map((fault) => findingLine(fault.path, fault)), count(faults.length, 'fault')];
      return { code: 1, verbatim: true, json: { faults, stale: [] }, text: lines.join('\n') };
    }
    const files = generatedFiles(root, shipped.entries);
    const stale = [...files].filter(([path, text]) => readText(join(root, path))?.replaceAll('\r\n', '\n') !== text);
    const paths = stale.map(([path]) => path);
    if (flag('check') && stale.length > 0)
      return { code: 1, json: { faults, stale: paths }, text: `Stale: ${paths.join(', ')}. Run \`pawl compile\`.` };
    for (const [path, text] of stale) replaceFile(join(root, path), text);
    const wrote = paths.length > 0 ? `Wrote ${paths.join(', ')}.` : 'Everything is up to date.';
    const text = `${count(shipped.entries.length, 'file')} checked. ${wrote}`;
    return { json: { faults, stale: [], written: paths }, text };
  },
};
