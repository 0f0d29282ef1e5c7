import validators from 'validators:../../core/settings/schema@settingsSchemas';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SettingsFile } from '../../core/settings/schema';
import { UsageError } from '../../lib/problem';
import { oneLine } from '../../lib/text/excerpt';
import { didYouMean } from '../../lib/text/nearest';
import { type Describe, readYaml, type YamlFault } from '../../lib/text/yaml';
import { pluginRoot } from '../plugin/folders';

/** A part of the published schema. */
export interface Shape {
  readonly type?: string;
  readonly properties?: Readonly<Record<string, Shape>>;
  /** In a group whose keys the user names. */
  readonly additionalProperties?: Shape | false;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly examples?: readonly unknown[];
}

const shapesIn = ({ properties = {} }: Shape, prefix = ''): [string, Shape][] =>
  Object.entries(properties).flatMap(([name, inner]) => [
    [prefix + name, inner],
    ...shapesIn(inner, `${prefix}${name}.`),
  ]);

let shapes: ReadonlyMap<string, Shape> | undefined;

/** Every key by its dotted name, groups included. From the generated file, because its source would load TypeBox. */
export function settingShapes(): ReadonlyMap<string, Shape> {
  shapes ??= new Map(shapesIn(JSON.parse(readFileSync(join(pluginRoot, 'schemas/settings.schema.json'), 'utf8'))));
  return shapes;
}

export const shapeOf = (key: string): Shape | undefined =>
  settingShapes().get(key) ?? (settingShapes().get(key.replace(/\.[^.]+$/, ''))?.additionalProperties || undefined);

export function unknownKey(key: string): string {
  const names = [...settingShapes().keys()];
  const misplaced = names.filter((name) => name.split('.').at(-1) === key.split('.').at(-1));
  const nearest = didYouMean(key, misplaced.length > 0 ? misplaced : names);
  return `${oneLine(key, 60)} is not a known key.${nearest}`;
}

/** What a key takes, with a value that would do. */
export function validValue({ type, minimum = 0, maximum, properties = {}, examples: [example] = [] }: Shape): string {
  const [[inner, innerShape] = []] = Object.entries(properties);
  const suchAs = (fallback: unknown): string => `such as ${JSON.stringify(example ?? fallback)}`;
  if (type === 'boolean') return 'true or false';
  if (type === 'integer') return `a whole number${maximum ? ` from ${minimum} to ${maximum}` : ''}, ${suchAs(minimum)}`;
  if (type === 'number') return `a number above 0, ${suchAs(1)}`;
  if (type === 'array') return `a list, ${suchAs(['sonnet', 'opus'])}`;
  if (type !== 'object') return `text, ${suchAs('sonnet')}`;
  return `a group of keys, ${innerShape ? `such as ${inner} (${validValue(innerShape)})` : suchAs({})}`;
}

const FORMAT = 1;
/** The parser's time grows with the square of the number of keys. */
const MAX_CHARS = 64 * 1024;
const SHOWN_FAULTS = 10;

const describe: Describe = (keys, { keyword }) => {
  const item = keys.findIndex((key) => /^\d+$/.test(key));
  const key = keys.slice(0, item > 0 ? item : undefined).join('.');
  const shape = shapeOf(key);
  if (shape) return `${key} must be ${validValue(shape)}.`;
  if (keyword === 'additionalProperties') return unknownKey(key);
  return 'Settings are lines of `key: value`, such as `testCommand: npm test`.';
};

/** A file from a newer Pawl is refused whole, since its keys may mean something else. */
export function checkSettings(path: string, text: string): { value?: SettingsFile; faults: YamlFault[] } {
  if (text.length > MAX_CHARS) throw new UsageError(`${path} is over the 64 KB limit for settings. Shorten it.`);
  const { unchecked, ...checked } = readYaml<SettingsFile>(text, validators.settings, describe);
  const version = Number(Object.assign({ version: FORMAT }, unchecked instanceof Object ? unchecked : {}).version);
  if (!(version > FORMAT)) return checked;
  const versions = `version ${version}, and this Pawl reads version ${FORMAT}`;
  throw new UsageError(`${path} has ${versions}. It was left untouched. Update Pawl.`);
}

export function parseSettings(path: string, text: string): SettingsFile {
  const { value, faults } = checkSettings(path, text);
  if (value) return value;
  const sentence = (message: string): string => oneLine(message, 300).replace(/[^.?]$/, '$&.');
  const lines = new Set(faults.map(({ line, message }) => `${path}:${line} ${sentence(message)}`));
  throw new UsageError(`${[...lines].slice(0, SHOWN_FAULTS).join('\n')} Mend the file, then run \`pawl config\`.`);
}
