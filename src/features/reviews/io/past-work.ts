import type { Probes } from '../../../core/run/facts';
import { compact } from '../../../lib/list';
import { orElse } from '../../../lib/problem';
import { baseAfterRebase, commitsSince } from '../../../system/git/changes';
import { allRunIds, loadRun } from '../../../system/ledger/runs';
import type { GatheredFacts } from '../../../system/workspace/gather-facts';

const RUNS_READ = 20;

export const pastWork = (facts: GatheredFacts): Partial<Probes> => ({
  runsBefore(id) {
    const { repo } = facts;
    const ids = repo ? allRunIds(repo).filter((each) => each < id) : [];
    // A damaged run says so itself when it is opened, and must not stop this one.
    const runs = ids.slice(-RUNS_READ).map((each) => orElse(() => repo && loadRun(repo, each), undefined));
    return compact(runs).filter(({ start }) => !start.parent);
  },
  commitsSince({ head }) {
    const repo = facts.workRepo();
    return repo ? commitsSince(repo, baseAfterRebase(repo, head)) : [];
  },
  lastWorkSeen() {
    const prompts = facts.sessionLog('prompted');
    const marks = facts.sessionLog('marked').filter(({ root }) => root === facts.repo?.root);
    // The code is marked at each prompt, and a record with no mark means that nothing had changed.
    const trees = prompts.map(({ seq }) => {
      const first = marks.find((each) => each.seq > seq)?.seq ?? seq;
      return marks.findLast((each) => each.mark && each.seq <= first)?.mark?.tree;
    });
    return prompts.findLast((_, n) => n > 0 && trees[n] !== trees[n - 1])?.at ?? '';
  },
});
