import type { Rule } from './rule';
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
