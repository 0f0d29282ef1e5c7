import { join, posix } from 'node:path';
import { isCode } from '../../core/checks/code-paths';
import type { Facts } from '../../core/run/facts';
import { entriesOf, lastOf, type Run } from '../../core/run/fold';
import type { GateRule, StepContext } from '../../core/run/gate';
import { unique } from '../../lib/list';
import { orElse } from '../../lib/problem';
import { place } from '../../lib/shell/placed';
import { fewOf, oneLine } from '../../lib/text/excerpt';
import { matchesAny } from '../../lib/text/paths';
import { redact } from '../../lib/text/redact';

/** Git names a file like `app/[id].png` literally, so a path counts as itself as well as a glob. */
export function among(patterns: readonly string[]): (path: string) => boolean {
  const [literal, matches] = [new Set(patterns), matchesAny(patterns.filter((each) => /[*?[{!]/.test(each)))];
  const isWithin = (path: string): boolean =>
    literal.has(path) || (path.includes('/') && isWithin(posix.dirname(path)));
  return (path) => isWithin(path) || matches(path);
}

/** The files that were frozen during the run and are no longer as they were. */
const thawed = (run: Run, facts: Facts): string[] =>
  unique(entriesOf(run, 'froze').flatMap(({ paths, mark }) => facts.changedSince(mark).filter(among(paths))));

const putBack = (paths: readonly string[]): string =>
  `Must not change: ${fewOf(paths)}. Take those edits back (\`git stash push -u -- PATH\`, or \`git revert\` if committed); a new test can go in a new file. If they are needed, the user can \`/pawl:waive REASON\`.`;

/** A manifest in mid-edit has no scripts. */
const scriptsIn = (manifest = '{}'): Record<string, unknown> => orElse(() => ({ ...JSON.parse(manifest).scripts }), {});

/** The text of the package scripts that a command runs, as a ledger would hold it. */
export function scriptBehind({ run, facts }: StepContext, command: string): string | undefined {
  const scripts = place(facts.commandsIn(command), run.root).flatMap(({ words: [program = '', ...args], folder }) => {
    if (!/^(npm|pnpm|yarn|bun)$/.test(program)) return [];
    const name = args.find((word) => !/^(-|run(-script)?$)/.test(word)) ?? '';
    const script = scriptsIn(facts.read(join(folder, 'package.json')))[name];
    return typeof script === 'string' ? [script] : [];
  });
  return scripts.length > 0 ? redact(scripts.join('\n')) : undefined;
}

/** What has to be put back before these commands mean what they meant when they were agreed. */
export function tampering(
  context: StepContext,
  commands: readonly { command: string; script?: string }[],
): string | undefined {
  const paths = thawed(context.run, context.facts);
  if (paths.length > 0) return putBack(paths);
  const swapped = commands.find(({ command, script }) => script && scriptBehind(context, command) !== script);
  return (
    swapped &&
    `The script behind \`${oneLine(swapped.command)}\` was changed. Put it back in package.json: \`${oneLine(swapped.script ?? '', 400)}\`.`
  );
}

export const frozen: GateRule = {
  name: 'frozen',
  holds:
    'No code changed since the run began. `frozen PATH…`: those paths or globs did not. `frozen named`: the agent ' +
    'named paths with `pawl freeze`, and they have not changed since.',
  need({ run, facts }, { args }) {
    if (args.includes('named') && !lastOf(run, 'froze'))
      return { missing: ['Name the files that must not change from here on: `pawl freeze PATH…`.'] };
    const fixed = args.length === 0 ? isCode : among(args.filter((arg) => arg !== 'named'));
    const paths = unique([...facts.changedSince(run.start.base).filter(fixed), ...thawed(run, facts)]);
    return paths.length > 0 ? { missing: [putBack(paths)] } : undefined;
  },
};
