import type { Repo } from '../../../core/run/code';
import { git } from '../../../system/git/git';
import type { GatheredFacts } from '../../../system/workspace/gather-facts';
import { ignoredIn } from '../../checks/io/runners/ignored';
import type { TestRun } from '../../checks/runners/results';
import type { TestCommand } from '../gates';
import { ignoredSource } from './outside-git';
import { withTrial } from './trial';

export interface CommitCheck {
  readonly check: TestCommand;
  readonly run: TestRun;
  /** Nothing fails beyond `failing`, and the pass rests on what the commit holds. */
  readonly ok: boolean;
  readonly notHeld?: string;
}

/**
 * Runs checks on exactly what a commit holds, with the packages that `repo` has installed. Ignored source written after
 * `since` is left out. `failing` has the ids of tests that are known to fail.
 */
export function checkCommit(
  facts: GatheredFacts,
  {
    repo,
    commit,
    checks,
    since,
    failing = [],
  }: { repo: Repo; commit: string; checks: readonly TestCommand[]; since: number; failing?: readonly string[] },
): Promise<CommitCheck[]> {
  const [head = '', tree = ''] = git(repo.root, ['rev-parse', `${commit}^{commit}`, `${commit}^{tree}`]).split('\n');
  const options = {
    env: facts.env,
    notCode: facts.notCode(repo),
    ignored: ignoredIn(repo),
    failing,
    limitMs: facts.settings().checkMinutes * 60_000,
  };
  const none = { tests: [], settings: [], product: [], code: [] };
  return withTrial(
    repo,
    { head, tree, dirty: {} },
    { ...options, sourceIn: (entry) => ignoredSource(repo, entry, none, since) },
    async (trial) => {
      const all: CommitCheck[] = [];
      for (const check of checks) {
        const { isSound, ...control } = await trial.control(check, undefined);
        all.push({ check, ...control, ok: isSound && !control.notHeld && control.run.outcome !== 'no-tests' });
      }
      return all;
    },
  );
}
