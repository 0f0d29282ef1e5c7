import { isCode } from '../../../core/checks/code-paths';
import { lookUp } from '../../../core/content/catalog';
import { deny, reaction } from '../../../core/events/reaction';
import { count } from '../../../lib/text/excerpt';
import { placeOfFile } from '../../changes/own-changes';
import { shellEffects } from '../../changes/shell-effects';
import { loadCommand } from '../../routing/hint';
import { growth, watchedRoute } from '../growth';

/** A routed job that has outgrown a small change with no skill loaded is stopped once, and may then go on. */
export const holdEdit = reaction('record', ['before-edit', 'before-shell'], (event, facts) => {
  const name = event.agent ? undefined : watchedRoute(facts);
  const entry = name && lookUp(facts.probe.catalog().entries, name);
  if (!entry) return undefined;
  const targets = event.kind === 'before-edit' ? [event.path] : shellEffects(event.command, facts).targets;
  if (!targets.some((file) => placeOfFile(facts, file) && isCode(file))) return undefined;
  const [{ files, lines }, { smallChange }] = [growth(facts), facts.settings()];
  if (files <= smallChange.files && lines <= smallChange.lines) return undefined;
  const size = `${count(files, 'file')}, ${count(lines, 'line')}`;
  return {
    ...deny(
      `This change is no longer small (${size}) and no skill is loaded. Load ${entry.name} with ${loadCommand(entry)}, then repeat the edit. If it does not fit, just repeat the edit: Pawl asks once.`,
    ),
    session: [{ type: 'held', what: 'edit', state: '' }],
  };
});
