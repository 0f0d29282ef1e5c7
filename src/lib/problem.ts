/** Wrong use or a broken environment: exit 2. The message names the cause and the next command. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

/** A rule said no: exit 1. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** For what must go on past a fault that something else reports. */
export function orElse<Value>(read: () => Value, fallback: Value): Value {
  try {
    return read();
  } catch {
    return fallback;
  }
}

/** The one diagnostic that the linter, the compiler and the settings reader share. */
export interface Finding {
  readonly rule: string;
  readonly severity: 'error' | 'warning';
  readonly line: number;
  readonly endLine: number;
  readonly message: string;
  readonly fix: string;
}

export interface FileFinding extends Finding {
  readonly path: string;
}

export const isError = (finding: Finding): boolean => finding.severity === 'error';

export const findingLine = (path: string, { line, severity, rule, message, fix }: Finding): string =>
  `${path}:${line} ${severity} ${rule}: ${message} ${fix}`.trimEnd();
