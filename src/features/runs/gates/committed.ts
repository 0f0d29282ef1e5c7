import { entriesOf } from '../../../core/run/fold';
import type { GateRule } from '../../../core/run/gate';
import { fewOf } from '../../../lib/text/excerpt';

/** A plan's work is committed before it is reviewed. Files that lay there untouched from the start are not its work. */
export const committed: GateRule = {
  name: 'committed',
  need({ run, facts }) {
    const [before, { dirty }] = [new Map(Object.entries(run.start.base.dirty)), facts.snapshot()];
    const saved = new Map(entriesOf(run, 'user-saved').flatMap(({ files }) => Object.entries(files)));
    const loose = Object.entries(dirty).flatMap(([path, id]) =>
      before.get(path) === id || saved.get(path) === id ? [] : [path],
    );
    return loose.length === 0
      ? undefined
      : { missing: [`Not committed: ${fewOf(loose)}. \`git add\` and \`git commit\` the work.`] };
  },
};
