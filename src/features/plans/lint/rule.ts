import type { Settings } from '../../../core/settings/settings';
import { compact } from '../../../lib/list';
import { fenced } from '../../../lib/text/brief-text';
import { oneLine } from '../../../lib/text/excerpt';
import type { Project } from '../io/project';
import type { Outline } from '../read/outline';
import type { Snippet } from './snippet';

/** A step that shows this JavaScript. */
export const codeStep = (code: string, title = 'Implement it'): string =>
  `- [ ] **Step 1: ${title}**\n\n${fenced(code, 'js')}`;

export const PRICE_CODE = codeStep('export const parsePrice = (text) => Math.round(Number(text) * 100);');

const USUAL = {
  id: 1,
  title: 'Parse prices',
  files: '- Create: `src/price.js`',
  check: 'Run: `npm test`\nExpected: PASS',
};

/** A task around the step that a rule's page is about. */
export function exampleTask(step: string, parts: Partial<typeof USUAL> = {}): string {
  const { id, title, files, check } = { ...USUAL, ...parts };
  const last = check && `- [ ] **Step 2: Check it**\n\n${check}`;
  return `${compact([`### Task ${id}: ${title}`, files && `**Files:**\n${files}`, step, last]).join('\n\n')}\n`;
}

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
  readonly certain?: boolean;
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

export const quote = (text: string): string => `"${oneLine(text.replace(/\*\*/g, ''), 70)}"`;

export const leftOpen = (text: string): string => `${quote(text)} leaves this open.`;
