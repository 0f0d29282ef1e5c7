import { UsageError } from '../../lib/problem/errors';
import { oneLine } from '../../lib/text/excerpt';
import type { Call } from './command';

interface Range {
  readonly least?: number;
  readonly most?: number;
  readonly whole?: boolean;
}

export function numberOption({ option }: Call, name: string, { least, most, whole }: Range = {}): number | undefined {
  const text = option(name);
  if (text === undefined) return undefined;
  const value = text.trim() === '' ? Number.NaN : Number(text);
  const inRange = value >= (least ?? value) && value <= (most ?? value);
  if (inRange && (whole ? Number.isInteger(value) : Number.isFinite(value))) return value;
  const range = least === undefined ? '' : ` from ${least} to ${most}`;
  throw new UsageError(`--${name} takes a ${whole ? 'whole ' : ''}number${range}, not "${oneLine(text)}".`);
}
