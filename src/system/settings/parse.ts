import validators from 'validators:../../core/settings/schema@settingsSchemas';
import type { SettingsFile } from '../../core/settings/schema';
import { UsageError } from '../../lib/problem/errors';
import { oneLine } from '../../lib/text/excerpt';
import { type Describe, readYaml, type YamlFault } from '../../lib/text/yaml';
import { type Shape, settingShapes, unknownKey, validValue } from './keys';

const FORMAT = 1;
/** The parser's time grows with the square of the number of keys. */
const MAX_CHARS = 64 * 1024;
const SHOWN_FAULTS = 10;

function describer(): Describe {
  let shapes: Map<string, Shape> | undefined;
  return (keys, { keyword }) => {
    shapes ??= settingShapes();
    const item = keys.findIndex((key) => /^\d+$/.test(key));
    const key = keys.slice(0, item > 0 ? item : undefined).join('.');
    const shape = shapes.get(key);
    if (shape) return `${key} must be ${validValue(shape)}.`;
    return keyword === 'additionalProperties'
      ? unknownKey(key, shapes)
      : 'Settings are lines of `key: value`, such as `testCommand: npm test`.';
  };
}

/** A file from a newer Pawl is refused whole, since its keys may mean something else. */
export function checkSettings(path: string, text: string): { value?: SettingsFile; faults: YamlFault[] } {
  if (text.length > MAX_CHARS) throw new UsageError(`${path} is over the 64 KB limit for settings. Shorten it.`);
  const { unchecked, ...checked } = readYaml<SettingsFile>(text, validators.settings, describer());
  const version = Number(Object.assign({ version: FORMAT }, unchecked instanceof Object ? unchecked : {}).version);
  if (version > FORMAT) {
    throw new UsageError(
      `${path} has version ${version}, and this Pawl reads version ${FORMAT}. It was left untouched. Update Pawl.`,
    );
  }
  return checked;
}

export function parseSettings(path: string, text: string): SettingsFile {
  const { value, faults } = checkSettings(path, text);
  if (value) return value;
  const sentence = (message: string): string => oneLine(message, 300).replace(/[^.?]$/, '$&.');
  const lines = new Set(faults.map(({ line, message }) => `${path}:${line} ${sentence(message)}`));
  throw new UsageError(`${[...lines].slice(0, SHOWN_FAULTS).join('\n')} Mend the file, then run \`pawl config\`.`);
}
