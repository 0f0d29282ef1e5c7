const MINUTES: Readonly<Record<string, number>> = { s: 1 / 60, m: 1, h: 60, d: 1440 };
const PART =
  /(?<![\d.,])(\d{1,6}(?:\.\d{1,3})?)[ -]?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)(?![a-z])/gi;

/** The minutes in "45m", "2 hours" or "1h 30m". Undefined where the text names no time. */
export function minutesIn(text: string): number | undefined {
  const words = text
    .slice(0, 200)
    .replace(/\bhalf an hour\b/i, '30m')
    .replace(/\b(?:an?|one) (?=hour|day|minute)/i, '1');
  const parts = [...words.matchAll(PART)];
  // Only parts that touch belong together: in "30m, and report every 5m" the limit is 30.
  const gap = parts.findIndex((part, n) => {
    const before = parts[n - 1];
    return before !== undefined && part.index > before.index + before[0].length + 1;
  });
  const total = parts
    .slice(0, gap < 0 ? undefined : gap)
    .reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (MINUTES[unit.charAt(0).toLowerCase()] ?? 0), 0);
  return total > 0 ? total : undefined;
}

export function durationText(minutes: number): string {
  if (minutes < 120) return `${Math.round(minutes)}m`;
  return minutes < 2880 ? `${Math.round(minutes / 60)}h` : `${Math.round(minutes / 1440)}d`;
}
