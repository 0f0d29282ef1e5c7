import runValidators from 'validators:./records@changeRecords';
import sessionValidators from 'validators:./records@changeSessionRecords';
import type { Change, Mark, Repo } from '../../core/run/code';
import type { Run } from '../../core/run/fold';
import { UsageError } from '../../lib/problem';
import type { Feature } from '../../system/feature';
import { changeBetween } from '../../system/git/changes';
import { unseenCode } from './caveats';
import { hiddenByName } from './io/run-change';
import { markAfterGit, markAtPrompt, trackCommand, trackEdit } from './track-changes';
import { markAtRest, noteUsersEdits } from './users-edits';

declare module '../../core/run/facts' {
  interface Probes {
    /** What changed from a mark to another, or to now, in `repo` or else the work's checkout. */
    change: (from: Mark, to?: Mark, repo?: Repo) => Change;
    /** Files that the run changed, and that are no part of its change only because of their names. */
    hiddenByName: (run: Run) => string[];
    /** Fingerprints of a file that is about to be edited, if the size of that edit will be asked for. */
    linesBeforeEdit: (file: string) => number[] | undefined;
  }
}

export const changesFeature: Feature = {
  name: 'changes',
  records: {
    run: { validators: runValidators },
    session: {
      validators: sessionValidators,
      upgrade: (record) => [record.type === 'tiered' ? { ...record, type: 'judged' } : record],
    },
  },
  reactions: [markAtPrompt, trackEdit, trackCommand, markAfterGit, markAtRest, noteUsersEdits],
  checkoutCaveats: unseenCode,
  probes: (facts) => ({
    hiddenByName: (run) => hiddenByName(run, facts),
    change(from, given, repo = facts.workRepo()) {
      if (!repo) throw new UsageError("The run's checkout is gone. `pawl status` says how to go on.");
      const to = given ?? facts.snapshot(repo);
      return facts.remember(`change ${repo.root} ${from.head} ${from.tree} ${to.head} ${to.tree}`, () =>
        changeBetween(repo, from, to, facts.notCode(repo)),
      );
    },
  }),
};
