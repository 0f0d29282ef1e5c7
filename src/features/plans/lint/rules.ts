import type { Finding } from '../../../lib/problem/finding';
import type { Rule, Subject } from './rule';
import { crossReference } from './rules/cross-reference';
import { elision } from './rules/elision';
import { marker } from './rules/marker';
import { missingFile, noCheck, noFiles, oversized, repeatedId } from './rules/shape';
import { openQuestion, specBlank } from './rules/spec';
import { stepWithoutCode } from './rules/step-without-code';
import { nestedFence, noTasks, unclosedFence } from './rules/structure';
import { testWithoutCode } from './rules/test-without-code';
import { uncoveredRequirement } from './rules/uncovered-requirement';
import { undefinedName } from './rules/undefined-name';
import { vague } from './rules/vague';

export const PLAN_RULES: readonly Rule[] = [
  ...[noTasks, unclosedFence, nestedFence],
  ...[marker, vague, testWithoutCode, crossReference, stepWithoutCode, elision, undefinedName],
  ...[noFiles, noCheck, missingFile, repeatedId, oversized, uncoveredRequirement],
];

/** A plan from an editor's plan mode is an outline for a person to approve: it needs no code, tests or shape. */
export const LOOSE_PLAN_RULES: readonly Rule[] = [noTasks, unclosedFence, marker, vague, crossReference];

export const SPEC_RULES: readonly Rule[] = [unclosedFence, nestedFence, specBlank, openQuestion];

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
