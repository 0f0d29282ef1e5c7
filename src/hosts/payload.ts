/** Hosts add fields and change shapes between versions, so a payload is read one field at a time. */
export const fieldOf = (value: unknown, key: string): unknown =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[key] : undefined;

export const fieldAt = (value: unknown, ...keys: string[]): unknown => keys.reduce(fieldOf, value);

export function textOf(value: unknown, ...keys: string[]): string {
  const field = fieldAt(value, ...keys);
  return typeof field === 'string' ? field : '';
}

export function listOf(value: unknown, key: string): readonly unknown[] {
  const field = fieldOf(value, key);
  return Array.isArray(field) ? field : [];
}

export const flagOf = (value: unknown, key: string): boolean => fieldOf(value, key) === true;

/** Those of a program's events that are of one type. */
export const ofType = (events: readonly unknown[], type: string): unknown[] =>
  events.filter((event) => textOf(event, 'type') === type);

export const lastOfType = (events: readonly unknown[], type: string): unknown => ofType(events, type).at(-1);

export const tokensIn = (usage: unknown): { input: number; output: number } | undefined =>
  usage
    ? { input: Number(fieldOf(usage, 'input_tokens')), output: Number(fieldOf(usage, 'output_tokens')) }
    : undefined;
