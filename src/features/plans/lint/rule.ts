import type { Settings } from '../../../core/settings/settings';
import type { Finding } from '../../../lib/problem/finding';
import type { Project } from '../io/project';
import type { Outline } from '../read/outline';
import type { Snippet } from './snippet';

/** A document, parsed once for all the rules. */
export interface Subject extends Outline {
  /** The code blocks of the tasks, in order. Struck-out tasks are left out here and in `tasks`. */
  readonly snippets: readonly Snippet[];
  readonly struckOut: number;
  readonly project: Project;
  readonly settings: Settings;
}

export interface Fault {
  readonly line: number;
  readonly endLine?: number;
  /** Certain faults are errors, and the others warnings. */
  readonly certain: boolean;
  readonly message: string;
  /** In place of the rule's own. */
  readonly fix?: string;
}

export interface Rule {
  readonly id: string;
  readonly summary: string;
  /** When it is an error, when a warning, and what it lets through. */
  readonly details: string;
  readonly fix: string;
  /** Whole documents of the rule's kind. `files` are the project that both are linted in. */
  readonly example: { readonly wrong: string; readonly right: string; readonly files?: Record<string, string> };
  readonly check: (subject: Subject) => Fault[];
}

export function findingsOf(rules: readonly Rule[], subject: Subject): Finding[] {
  const found = new Map<string, Finding>();
  for (const rule of rules) {
    for (const { line, endLine = line, certain, message, fix = rule.fix } of rule.check(subject)) {
      const key = `${rule.id} ${line} ${rule.id.startsWith('placeholder/') && !rule.id.endsWith('name') ? '' : message}`;
      if (found.get(key)?.severity !== 'error')
        found.set(key, { rule: rule.id, severity: certain ? 'error' : 'warning', line, endLine, message, fix });
    }
  }
  return [...found.values()].sort((a, b) => a.line - b.line);
}
