import type { Finding } from '../problem/finding';
import { readMarkdown } from '../text/markdown';

export function lintTaskPlan(text: string): { phases: { title: string; status: string }[]; findings: Finding[] } {
  const phases = readMarkdown(text).headings.filter((heading) => /^Phase \d/i.test(heading.text));
  return { phases: phases.map((heading) => ({ title: heading.text, status: 'unknown' })), findings: [] };
}
