import type { GateRule } from '../../core/run/gate';
import { phaseClosing, phaseNeed } from './phase-need';
import { scopeClosing, scopeNeed } from './scope';

/** A task plan's phase: its boxes are ticked, a check is on record, and open problems are noted. */
export const phase: GateRule = {
  name: 'phase',
  need: (context) => phaseNeed(context),
  onClose: (context) => phaseClosing(context),
};

/** The user said yes to a task plan's changed goal or added phases. */
export const scope: GateRule = {
  name: 'scope',
  need: (context) => scopeNeed(context),
  onClose: (context) => ({ records: [scopeClosing(context)] }),
};
