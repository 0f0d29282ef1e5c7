import { type Finding, findingLine, isError } from '../../../lib/problem';
import { count } from '../../../lib/text/excerpt';
import type { LintReport } from '../io/lint';

/** GitHub's workflow commands: https://docs.github.com/actions/reference/workflow-commands-for-github-actions */
export function annotation(path: string, { severity, line, endLine, rule, message, fix }: Finding): string {
  const escaped = (text: string, marks: RegExp): string => text.replace(marks, encodeURIComponent);
  const property = (text: string): string => escaped(text, /[%\r\n:,]/g);
  return `::${severity} file=${property(path)},line=${line},endLine=${endLine},title=${property(rule)}::${escaped(`${message} ${fix}`, /[%\r\n]/g)}`;
}

/** A rule's advice is given with its first finding only. */
export function findingLines(path: string, findings: readonly Finding[]): string[] {
  const advised = new Set<string>();
  return findings.map((finding) => {
    const fix = advised.has(finding.fix) ? '' : finding.fix;
    advised.add(finding.fix);
    return findingLine(path, { ...finding, fix });
  });
}

export function summary(files: readonly LintReport[]): string {
  const findings = files.flatMap((file) => file.findings);
  const errors = findings.filter(isError).length;
  const { path, kind, tasks = [], phases = [] } = files[0] ?? {};
  const parts = tasks.length ? count(tasks.length, 'task') : phases.length ? count(phases.length, 'phase') : kind;
  const subject = files.length === 1 ? `${path} (${parts})` : count(files.length, 'file');
  return `${subject}: ${findings.length === 0 ? 'clean' : `${count(errors, 'error')}, ${count(findings.length - errors, 'warning')}`}.`;
}
