import type { GateRule } from './gate';
import { approval } from './gates/approval';
import { artifact } from './gates/artifact';
import { branch } from './gates/branch';
import { committed } from './gates/committed';
import { condition } from './gates/condition';
import { contract } from './gates/contract';
import { frozen } from './gates/frozen';
import { green } from './gates/green';
import { handover, saved } from './gates/handover';
import { lane } from './gates/lane';
import { metric } from './gates/metric';
import { note } from './gates/note';
import { phase, scope } from './gates/phase';
import { pr } from './gates/pr';
import { red } from './gates/red';
import { removed } from './gates/removed';
import { repair } from './gates/repair';
import { review } from './gates/review';
import { units } from './gates/units';
import { work } from './gates/work';

export const gateRules: readonly GateRule[] = [
  approval,
  artifact,
  branch,
  committed,
  condition,
  contract,
  frozen,
  green,
  handover,
  saved,
  lane,
  metric,
  note,
  phase,
  scope,
  pr,
  red,
  removed,
  repair,
  review,
  units,
  work,
];

export const ruleFor = (name: string): GateRule | undefined => gateRules.find((rule) => rule.name === name);
