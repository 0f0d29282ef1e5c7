import each from 'each:./gates/*.ts';
import type { GateRule } from './gate';

export const gateRules: readonly GateRule[] = each;

export const ruleFor = (name: string): GateRule | undefined => gateRules.find((rule) => rule.name === name);
