import { UsageError } from '../../lib/problem';
import { oneLine } from '../../lib/text/excerpt';
import { readYamlValue, withYamlValue } from '../../lib/text/yaml';
import { readText, replaceFile } from '../files';
import { checkSettings, parseSettings, type Shape, validValue } from './parse';

const YES = /^(true|on|yes)$/i;
const NO = /^(false|off|no)$/i;

/** A list is several words, one word with commas outside its braces, or YAML in square brackets. */
function listFrom(words: readonly string[]): unknown {
  const [first = ''] = words;
  if (words.length > 1) return words;
  const bracketed = first.match(/^\s*\[(.*)\]\s*$/s)?.[1];
  const parsed = bracketed === undefined ? undefined : readYamlValue(first);
  if (Array.isArray(parsed)) return parsed;
  const items = (bracketed ?? first).match(/(?:\{[^{}]*\}|[^,])+/g) ?? [];
  return items.map((item) => item.trim().replace(/^(["'])(.*)\1$/, '$2')).filter(Boolean);
}

/** What was typed, as the type that the key takes. Anything else is passed on for the schema to refuse. */
export function typedValue({ type }: Shape, words: readonly string[]): unknown {
  const text = words.join(' ').trim();
  if (type === 'array') return listFrom(words);
  if (type === 'boolean') return YES.test(text) || (NO.test(text) ? false : text);
  if (type === 'integer' || type === 'number') return /^\d+(\.\d+)?$/.test(text) ? Number(text) : text;
  return type === 'object' ? (readYamlValue(text) ?? text) : text;
}

export function requireValid(key: string, shape: Shape, value: unknown): void {
  const alone = withYamlValue('', key.split('.'), value);
  if (key === 'version' ? value === 1 : checkSettings(key, alone).value) return;
  throw new UsageError(`${key} must be ${validValue(shape)}, not ${oneLine(JSON.stringify(value), 80)}.`);
}

/**
 * Sets a key in a settings file, or removes it when `value` is undefined, and returns whether the file changed.
 * It may mend a broken file, but never leaves one.
 */
export function changeSetting(path: string, key: string, value: unknown): boolean {
  const before = readText(path) ?? '';
  checkSettings(path, before);
  const parsed = readYamlValue(before);
  if (!(parsed instanceof Object) || Array.isArray(parsed)) parseSettings(path, before);
  if (JSON.stringify(valueAt(parsed, key)) === JSON.stringify(value)) return false;
  const after = withYamlValue(before, key.split('.'), value);
  parseSettings(path, checkSettings(path, after).value ? after : before);
  replaceFile(path, after);
  return true;
}

const fieldOf = (value: unknown, name: string): unknown =>
  value instanceof Object ? new Map(Object.entries(value)).get(name) : undefined;

export const valueAt = (settings: unknown, key: string): unknown => key.split('.').reduce(fieldOf, settings);
