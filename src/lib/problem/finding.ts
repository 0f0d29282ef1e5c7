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
