import { deny, reaction } from '../../../core/events/reaction';
import { type PlacedCommand, pawlCalls, placedCommands } from '../../../core/events/shell-calls';
import type { Facts } from '../../../core/run/facts';
import { effectsOf } from '../../../lib/shell/effects';

const READERS = ['reviewer', 'explorer'] as const;
const PAWL_READS = new Set(['show', 'status', 'lint', 'report', 'verify', 'check', 'verdict', 'guard', 'pr', 'unit']);

function changesCheckout(command: PlacedCommand, facts: Facts): boolean {
  const inside = (path: string): boolean =>
    facts.repo !== undefined && facts.repoAt(path)?.commonDir === facts.repo.commonDir;
  const { files, others, git = 'reads' } = effectsOf(command);
  return files.some(({ path }) => inside(path)) || ((others === 'yes' || git !== 'reads') && inside(command.folder));
}

/** Whatever gets past this makes the verdict stale, since the tree id changes. */
export const readOnlyReviewer = reaction('record', ['before-edit', 'before-shell'], (event, facts) => {
  if (!READERS.some((role) => event.agent?.type === facts.host.agentType(role))) return undefined;
  const changes =
    event.kind === 'before-edit' ||
    placedCommands(event.command, facts).some((command) => changesCheckout(command, facts)) ||
    pawlCalls(event.command, facts).some(
      ([name = '', ...args]) => !PAWL_READS.has(name) || args.some((arg) => /^--done(=|$)/.test(arg)),
    );
  return changes
    ? deny(
        'A reviewer or explorer cannot change the checkout. Read with `git show REV:PATH` or `git diff`, and report what you found.',
      )
    : undefined;
});
