import type { StepContext } from '../../../core/run/gate';
import { UsageError } from '../../../lib/problem/errors';
import { oneLine } from '../../../lib/text/excerpt';
import { didYouMean } from '../../../lib/text/nearest';
import type { Call, Outcome } from '../../../system/cli/command';
import { type Unit, unitName, unitsOf } from '../units';

export type Action = (call: Call, context: StepContext) => Outcome;

export function namedUnit({ args: [given = ''] }: Call, { run }: StepContext): Unit {
  const units = unitsOf(run);
  const unit = units.find(({ name }) => name === unitName(given));
  if (unit) return unit;
  const names = units.map(({ name }) => name);
  throw new UsageError(`There is no unit "${oneLine(given)}".${didYouMean(given, names)} \`pawl unit\` lists them.`);
}

export const rest = ({ args }: Call, from = 1): string => args.slice(from).join(' ').trim();
