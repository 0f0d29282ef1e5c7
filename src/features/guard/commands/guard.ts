import { activeRun } from '../../../core/run/facts';
import { unique } from '../../../lib/list';
import { orElse, UsageError } from '../../../lib/problem';
import { shellWord } from '../../../lib/text/quote';
import type { Command } from '../../../system/cli/command';
import { risksIn } from '../io/disk';
import { explain, permissionFor } from '../risk';

export const guard: Command = {
  name: 'guard',
  effect: 'reads',
  usage: 'COMMAND',
  summary:
    'Say whether the guard would ask about a shell line, and why. Quote the line, or put it after `--`. Nothing is run.',
  run({ args, workspace }) {
    if (args.length === 0) throw new UsageError("Name the command: `pawl guard 'git push --force'`.");
    const facts = workspace.facts();
    const risks = risksIn(args.length === 1 ? (args[0] ?? '') : args.map(shellWord).join(' '), facts);
    const run = orElse(() => activeRun(facts), undefined);
    const open = risks.filter((risk) => !run || !permissionFor(run, risk));
    const silence = !orElse(() => facts.settings().guard, true)
      ? "The guard is off in the user's settings."
      : risks.length > 0
        ? 'The user permitted this for the run.'
        : 'It does nothing that the guard knows to be irreversible.';
    const [decision, reason] = open.length > 0 ? ['ask', explain(open)] : ['silent', silence];
    const permissions = open.map(({ action, target }) => ({ action, target }));
    const lifts = unique(permissions.map(({ action, target }) => `Permission: ${action} ${target}`)).slice(0, 10);
    return {
      json: { decision, reason, permissions },
      text: [`${decision}: ${reason}`, ...lifts].join('\n'),
      verbatim: true,
    };
  },
};
