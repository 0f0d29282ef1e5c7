import { type Unit, unitName, unitsOf } from '../../orchestrate/units';
import { UsageError } from '../../problem/errors';
import type { StepContext } from '../../run/gate';
import { oneLine } from '../../text/excerpt';
import { didYouMean } from '../../text/nearest';
import type { Call, Outcome } from '../command';

export type Action = (call: Call, context: StepContext) => Outcome;

export function named({ args: [given = ''] }: Call, { run }: StepContext): Unit {
  const units = unitsOf(run);
  const unit = units.find(({ name }) => name === unitName(given));
  if (unit) return unit;
  throw new UsageError(
    `There is no unit "${oneLine(given)}".${didYouMean(
      given,
      units.map(({ name }) => name),
    )} \`pawl unit\` lists them.`,
  );
}

export const rest = ({ args }: Call, from = 1): string => args.slice(from).join(' ').trim();
