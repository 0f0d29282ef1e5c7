import { briefText } from '../../lib/text/brief-text';
import { minutesIn } from '../../lib/text/duration';
import { readFields } from '../../lib/text/fields';

/** The eight parts of a brief. The first label of each is the one that Pawl writes. */
const LABELS = {
  goal: ['goal', 'objective'],
  paths: ['paths', 'path', 'scope', 'files', 'scope/paths'],
  context: ['context', 'background'],
  acceptance: ['acceptance', 'acceptance criteria', 'done when'],
  verify: ['verify', 'verify commands', 'verify command', 'verification', 'verification commands', 'checks'],
  time: ['time limit', 'time', 'timebox', 'time box', 'time budget'],
  forbid: ['prohibitions', 'forbidden', 'forbid', 'do not', "don't", 'don’t', 'must not'],
  report: ['report format', 'report'],
} as const;

export type Field = keyof typeof LABELS;
export type Brief = Readonly<Partial<Record<Field, string>>>;

export const FIELDS = Object.keys(LABELS) as Field[];

const PLACEHOLDER = /^(\W*|tbd|todo|tba|xxx|<[^>]*>|see above)\.?$/i;
const NOTHING = /^(none|n\/a|any|anything)\.?$/i;
/** A small unit may have no context and no prohibitions, as long as it says so. */
const MAY_BE_NONE: readonly Field[] = ['context', 'forbid'];

const titleOf = (field: Field): string => LABELS[field][0].replace(/^./, (first) => first.toUpperCase());

export const readBrief = (text: string) => readFields(text, { ...LABELS, unit: ['unit'], branch: ['branch'] });

export const onlyBrief = (fields: Brief): Record<string, string> =>
  Object.fromEntries(FIELDS.map((field) => [field, fields[field] ?? '']));

/** The labels of the parts that are missing or say nothing. */
export const gapsIn = (brief: Brief): string[] =>
  FIELDS.flatMap((field) => {
    const value = brief[field]?.trim() ?? '';
    const empty =
      (PLACEHOLDER.test(value) &&
        !/\p{L}/u.test(value.replace(/[ -~]/g, '')) &&
        !(field === 'paths' && /^[.*/]{1,2}$/.test(value))) ||
      (NOTHING.test(value) && !MAY_BE_NONE.includes(field));
    if (field === 'time' && !empty && !minutesIn(value)) return ['Time limit (such as 30m)'];
    return empty ? [titleOf(field)] : [];
  });

export const briefDocument = (name: string, brief: Brief, where: string): string =>
  briefText([[`Unit ${name}`, where], ...FIELDS.map((field) => [titleOf(field), brief[field] ?? ''] as const)]);
