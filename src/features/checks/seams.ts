import type { NamedCheck } from '../../core/checks/records';
import type { Check } from '../../core/ledger/parts';
import type { Repo } from '../../core/run/code';
import type { Run } from '../../core/run/fold';
import type { StepContext } from '../../core/run/gate';

declare module '../../core/rules' {
  interface Rules {
    /** Whether it holds evidence as good as a test that was seen to fail. */
    readonly standsForRed?: (context: StepContext) => boolean;
    /** Commands that it has made checks of a run, beside those of the project and the steps. */
    readonly checksOf?: (run: Run) => readonly Pick<Check, 'command' | 'key'>[];
    /** What it runs when `pawl check` meets a `not-measured` need. The guard is shown these. */
    readonly harnessesOf?: (run: Run) => readonly Pick<Check, 'command' | 'key'>[];
  }
}

declare module '../../core/run/facts' {
  interface Probes {
    /** What `pawl check NAMES` would run now, each with its folder. Runs nothing. */
    checkCommands: (names: readonly string[], cwd: string) => readonly Pick<NamedCheck, 'command' | 'dir'>[];
    /** The test files in a checkout, by their paths from its top. */
    testFiles: (repo: Repo) => readonly string[];
    /** Whether a `pawl check` is at work in a checkout. */
    checking: (repo: Repo) => boolean;
  }
}
