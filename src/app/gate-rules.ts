import type { GateRule } from '../core/run/gate';
import { green } from '../features/checks/gates/green';
import { red } from '../features/checks/gates/red';
import { approval } from '../features/consent/gates/approval';
import { branch } from '../features/consent/gates/branch';
import { lane } from '../features/plans/gates/lane';
import { removed } from '../features/plans/gates/removed';
import { pr } from '../features/pull-requests/gate';
import { repair } from '../features/reviews/gates/repair';
import { review } from '../features/reviews/gates/review';
import { work } from '../features/reviews/gates/work';
import { artifact } from '../features/runs/gates/artifact';
import { committed } from '../features/runs/gates/committed';
import { handover, saved } from '../features/runs/gates/handover';
import { note } from '../features/runs/gates/note';
import { phase, scope } from '../features/task-plans/gates';
import { condition } from '../features/unattended/gates/condition';
import { contract } from '../features/unattended/gates/contract';
import { frozen } from '../features/unattended/gates/frozen';
import { metric } from '../features/unattended/gates/metric';
import { units } from '../features/units/gate';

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
