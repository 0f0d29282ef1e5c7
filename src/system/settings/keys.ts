import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { oneLine } from '../../lib/text/excerpt';
import { didYouMean } from '../../lib/text/nearest';
import { pluginRoot } from '../plugin/folders';

/** A part of the published schema. */
export interface Shape {
  readonly type?: string;
  readonly description?: string;
  readonly properties?: Readonly<Record<string, Shape>>;
  readonly items?: Shape;
  readonly anyOf?: readonly Shape[];
  readonly minimum?: number;
  readonly maximum?: number;
  readonly examples?: readonly unknown[];
}

// The generated file, because the schema's source would bring TypeBox into a bundle that hooks load.
const published = (): Shape => JSON.parse(readFileSync(join(pluginRoot, 'schemas/settings.schema.json'), 'utf8'));

/** Every key by its dotted name, groups included. */
export function settingShapes(shape = published(), prefix = ''): Map<string, Shape> {
  return new Map(
    Object.entries(shape.properties ?? {}).flatMap(([name, inner]) => [
      [prefix + name, inner] as const,
      ...settingShapes(inner, `${prefix}${name}.`),
    ]),
  );
}

export function unknownKey(key: string, shapes: ReadonlyMap<string, Shape>): string {
  const names = [...shapes.keys()];
  const misplaced = names.filter((name) => name.split('.').at(-1) === key.split('.').at(-1));
  const nearest = didYouMean(key, misplaced.length > 0 ? misplaced : names);
  return `${oneLine(key, 60)} is not a known key.${nearest}`;
}

/** What a key takes, with a value that would do. */
export function validValue(shape: Shape): string {
  const { type, minimum = 0, maximum, properties = {}, examples } = shape;
  const [[inner, innerShape] = []] = Object.entries(properties);
  switch (type) {
    case 'boolean':
      return 'true or false';
    case 'integer':
      return `a whole number${maximum ? ` from ${minimum} to ${maximum}` : ''}, such as ${examples?.[0] ?? minimum}`;
    case 'array':
      return `a list, such as ${JSON.stringify(examples?.[0] ?? ['sonnet', 'opus'])}`;
    case 'object':
      return `a group of keys, such as ${inner} (${validValue(innerShape ?? {})})`;
    default:
      return `text, such as ${JSON.stringify(examples?.[0] ?? 'sonnet')}`;
  }
}
