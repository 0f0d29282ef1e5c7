import type { GateRule } from '../../core/run/gate';
import { planning } from './load-planning';

/** A task plan's phase: its boxes are ticked, a check is on record, and open problems are noted. */
export const phase: GateRule = {
  name: 'phase',
  need: (context) => planning().phaseNeed(context),
  onClose: (context) => planning().phaseClosing(context),
};

/** The user said yes to a task plan's changed goal or added phases. */
export const scope: GateRule = {
  name: 'scope',
  need: (context) => planning().scopeNeed(context),
  onClose: (context) => ({ records: [planning().scopeClosing(context)] }),
};
