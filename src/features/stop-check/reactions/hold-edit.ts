import { isCode } from '../../../core/checks/code-paths';
import { deny, reaction } from '../../../core/events/reaction';
import { count } from '../../../lib/text/excerpt';
import { placeOfFile } from '../../changes/own-changes';
import { shellEffects } from '../../changes/shell-effects';
import { growth, isWatched } from '../growth';

/** A change that outgrows a small one with no run is stopped once, and may then go on. */
export const holdEdit = reaction('record', ['before-edit', 'before-shell'], (event, facts) => {
  if (event.agent || !isWatched(facts)) return undefined;
  const targets = event.kind === 'before-edit' ? [event.path] : shellEffects(event.command, facts).targets;
  if (!targets.some((file) => placeOfFile(facts, file) && isCode(file))) return undefined;
  const [{ files, lines }, { smallChange }] = [growth(facts), facts.settings()];
  if (files <= smallChange.files && lines <= smallChange.lines) return undefined;
  const size = `${count(files, 'file')}, ${count(lines, 'line')}`;
  return {
    ...deny(
      `This change is no longer small (${size}) and no run is open. Start one with \`pawl start PLAYBOOK "GOAL"\` (bug-fix, feature, refactoring, or see \`pawl show playbooks\`), then repeat the edit. If none fits or the user wants none, just repeat the edit: Pawl asks once.`,
    ),
    session: [{ type: 'held', what: 'edit', state: '' }],
  };
});
