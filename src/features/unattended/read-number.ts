import { stripVTControlCharacters } from 'node:util';
import { oneLine } from '../../lib/text/excerpt';

/** Digits inside a name (`p95`) or a version (`1.2.3`) are no number. */
const NUMBER = /(?<![\w.])(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e[-+]?\d+)?|\.\d+)(?!\.?\d) ?([a-zµ%/]*)/gi;

export type Reading = { value: number; unit: string } | { fault: string };

/** The one number on the last line, or the first after `label`. What is unclear is a fault, never a guess. */
export function readNumber(output: string, label: string | undefined): Reading {
  // Package managers echo the script after `>` or `$`.
  const lines = stripVTControlCharacters(output)
    .split(/[\r\n]+/)
    .filter((line) => line.trim() !== '' && !/^([>$] |Done in )/.test(line));
  const line = label ? lines.findLast((each) => each.includes(label)) : lines.at(-1);
  if (line === undefined) return { fault: label ? `printed no line with "${oneLine(label)}"` : 'printed no number' };
  const text = label ? line.slice(line.indexOf(label) + label.length) : line;
  const [first, ...others] = text.matchAll(NUMBER);
  const quoted = `"${oneLine(line)}"`;
  const value = Number(first?.[1]?.replaceAll(',', ''));
  if (!first || !Number.isFinite(value) || /\b(NaN|Infinity|null|undefined)\b/.test(text.slice(0, first.index)))
    return { fault: `printed no number in ${quoted}` };
  if (/^,\d/.test(text.slice(first.index + first[0].length))) return { fault: `printed a decimal comma in ${quoted}` };
  if (!label && others.length > 0) return { fault: `printed several numbers in ${quoted}; name one with --label` };
  return { value, unit: first[2] ?? '' };
}
