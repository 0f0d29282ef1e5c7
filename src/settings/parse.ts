import validators from 'validators:./schema@settingsSchemas';
import { UsageError } from '../problem/errors';
import { readYaml } from '../text/yaml';
import type { SettingsFile } from './schema';

export function parseSettings(path: string, text: string): SettingsFile {
  const { value, faults } = readYaml<SettingsFile>(text, validators.settings);
  if (value) return value;
  const lines = faults.map(({ line, message }) => `${path}:${line} ${message}.`);
  throw new UsageError(`${lines.join('\n')} Mend the file, then run \`pawl config\`.`);
}
