import { isCode } from '../../../core/checks/code-paths';
import type { Gate } from '../../../core/ledger/parts';
import { entriesOf } from '../../../core/run/fold';
import type { GateRule, StepContext } from '../../../core/run/gate';
import { among, putBack, thawed } from '../frozen-paths';

const NAMED = 'named';

function changed({ run, facts }: StepContext, { args }: Gate): string[] {
  const globs = args.filter((arg) => arg !== NAMED);
  const fixed = args.length === 0 ? isCode : among(globs);
  return [...new Set([...facts.changedSince(run.start.base).filter(fixed), ...thawed(run, facts)])];
}

export const frozen: GateRule = {
  name: 'frozen',
  holds:
    'No code changed since the run began. `frozen PATH…`: those paths or globs did not. `frozen named`: the agent ' +
    'named paths with `pawl freeze`, and they have not changed since.',
  need(context, gate) {
    if (gate.args.includes(NAMED) && entriesOf(context.run, 'froze').length === 0) {
      return { missing: ['Name the files that must not change from here on: `pawl freeze PATH…`.'] };
    }
    const paths = changed(context, gate);
    return paths.length > 0 ? { missing: [putBack(paths)] } : undefined;
  },
};
