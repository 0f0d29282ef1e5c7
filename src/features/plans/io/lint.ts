import { basename, dirname, join, resolve } from 'node:path';
import type { GateRule } from '../../../core/run/gate';
import type { Settings } from '../../../core/settings/settings';
import type { Finding } from '../../../lib/problem';
import { lintContent } from '../../playbooks/io/compile';
import { lintTaskPlan } from '../../task-plans/faults';
import { isTaskList, kindOf as kindBy, type LintKind } from '../lint/kind';
import type { Rule } from '../lint/rule';
import { findingsOf, LOOSE_PLAN_RULES, PLAN_RULES, SPEC_RULES } from '../lint/rules';
import { blanksIn, specBlank } from '../lint/rules/spec';
import { snippetsOf } from '../lint/snippet';
import { type Outline, readOutline } from '../read/outline';
import { type Plan, planOf } from '../read/read-plan';
import { projectOf } from './project';

export interface LintInput {
  /** From `root`, or absolute. */
  readonly path: string;
  readonly text: string;
  readonly root: string;
  readonly settings: Settings;
  /** Those that a playbook may name. */
  readonly gates?: readonly GateRule[];
  /** It comes from an editor's own plan mode. By default its path tells. */
  readonly loose?: boolean;
  readonly withPlan?: boolean;
}

export interface LintReport {
  readonly path: string;
  readonly kind: LintKind;
  readonly tasks: readonly { readonly id: string; readonly title: string; readonly line: number }[];
  /** What a run of it would be made of. */
  readonly plan?: Plan;
  readonly phases: readonly { readonly title: string; readonly status: string }[];
  readonly findings: readonly Finding[];
}

/** Whether an editor's own plan mode wrote it, going by where the editors keep those and what they call them. */
export function isHostPlan(path: string): boolean {
  const { CLAUDE_CONFIG_DIR } = process.env;
  return (
    /(?:^|[\\/])\.(?:claude|cursor)[^\\/]*[\\/]plans[\\/][^\\/]+$|[_-][\da-f]{8}\.plan\.md$/.test(path) ||
    (CLAUDE_CONFIG_DIR !== undefined && dirname(path) === join(CLAUDE_CONFIG_DIR, 'plans'))
  );
}

export const kindOf = (path: string, text: string): LintKind => kindBy(path, text, isHostPlan(path));

/** The form to try for a plan whose content shows no tasks. */
export function formByName(path: string): 'outline' | 'checklist' | undefined {
  if (isHostPlan(path) || /\.planning[\\/].*\bPLAN\.md$/.test(path)) return 'outline';
  return isTaskList(path) ? 'checklist' : undefined;
}

function unreadable(text: string): Finding[] | undefined {
  const fault = (rule: string, message: string, fix: string): Finding[] => [
    { rule: `file/${rule}`, severity: 'error', line: 1, endLine: 1, message, fix },
  ];
  const start = text.slice(0, 8000);
  if (start.includes('\0') || start.split('\ufffd').length > 1 + Math.max(2, start.length / 100))
    return fault('binary', 'The file is binary, or text that is not UTF-8.', 'Save it as UTF-8 Markdown.');
  return text.trim() ? undefined : fault('empty', 'The file is empty.', 'Write it, or check the path.');
}

function apply(rules: readonly Rule[], outline: Outline, { root, path, settings }: LintInput): Finding[] {
  const tasks = outline.tasks.filter(({ struck }) => !struck);
  const project = projectOf(root, path);
  const [snippets, struckOut] = [snippetsOf(tasks, project.has), outline.tasks.length - tasks.length];
  return findingsOf(rules, { ...outline, tasks, struckOut, snippets, project, settings });
}

/** A plan from an editor's plan mode has decisions outside its tasks too, so all of it is searched for blanks. */
const looseBlank: Rule = { ...specBlank, check: ({ document }) => blanksIn(document) };

function lintPlan(input: LintInput): { outline: Outline; findings: Finding[] } {
  const faults = unreadable(input.text);
  if (faults) return { outline: readOutline(''), findings: faults };
  const byName = input.loose ? 'outline' : formByName(resolve(input.root, input.path));
  const outline = readOutline(input.text, byName);
  if (outline.form === 'tasks' && byName !== 'outline' && basename(input.path) !== 'tasks.md')
    return { outline, findings: apply(PLAN_RULES, outline, input) };
  const isOutline = byName === 'outline' && (outline.form === 'outline' || outline.form === 'tasks');
  const findings = apply(isOutline ? [...LOOSE_PLAN_RULES, looseBlank] : LOOSE_PLAN_RULES, outline, input);
  // Another tool's plan runs as it is, so what Pawl would have written otherwise is only a warning.
  const asItIs = !isOutline && !input.loose && outline.tasks.length > 0;
  return { outline, findings: asItIs ? findings.map((each) => ({ ...each, severity: 'warning' })) : findings };
}

export function checkPlan(input: LintInput): { plan: Plan; findings: Finding[] } {
  const { outline, findings } = lintPlan(input);
  return { plan: planOf(outline), findings };
}

export function lintDocument(input: LintInput, kind: LintKind = kindOf(input.path, input.text)): LintReport {
  const report = { path: input.path, kind, tasks: [], phases: [] };
  if (kind === 'plan') {
    const { outline, findings } = lintPlan(input);
    const tasks = outline.tasks.map(({ id, title, line }) => ({ id, title, line }));
    return { ...report, tasks, findings, ...(input.withPlan && { plan: planOf(outline) }) };
  }
  const faults = unreadable(input.text);
  if (faults) return { ...report, findings: faults };
  if (kind === 'task-plan') return { ...report, ...lintTaskPlan(input.text) };
  if (kind === 'spec')
    return { ...report, findings: apply(SPEC_RULES, { ...readOutline(input.text), tasks: [] }, input) };
  return { ...report, findings: lintContent(kind, input) };
}
