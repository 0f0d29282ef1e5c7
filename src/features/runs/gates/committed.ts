import type { GateRule } from '../../../core/run/gate';
import { fewOf } from '../../../lib/text/excerpt';
import { uncommittedWork } from '../../changes/users-edits';

/** A plan's work is committed before it is reviewed. Files that lay there untouched from the start are not its work. */
export const committed: GateRule = {
  name: 'committed',
  need({ run, facts }) {
    const loose = uncommittedWork(run, facts);
    return loose.length === 0
      ? undefined
      : { missing: [`Not committed: ${fewOf(loose)}. \`git add\` and \`git commit\` the work.`] };
  },
};
