import type { Command } from '../../../system/cli/command';
import { loadBundle } from '../../../system/plugin/load-bundle';

export const pr: Command = {
  name: 'pr',
  usage: '[watch|verify|merge|sign-off] [NUMBER|URL|BRANCH]',
  summary:
    'Say whether a pull request is ready, and what blocks it. `watch` waits for its checks, `verify` briefs a verifier, ' +
    "`merge` lands it given the user's grant and that verifier's pass, and `sign-off NUMBER WHY` accepts a looser limit.",
  options: {
    stack: 'Include the pull requests below and above it. The exit code is that of the lowest.',
    watch: 'The same as `pawl pr watch`.',
    'interval SECONDS': 'How often `watch` looks. 20 by default.',
    'timeout SECONDS': 'How long `watch` waits. 100 by default; run a longer one in the background.',
    'method METHOD': "`merge`, `squash` or `rebase`. GitHub's default for you otherwise.",
  },
  run: (call) => loadBundle<typeof import('../../../app/bundles/shipping')>('shipping').pr(call),
};
