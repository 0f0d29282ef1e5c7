import { join } from 'node:path';
import { isCode } from '../../core/checks/code-paths';
import { deny, reaction } from '../../core/events/reaction';
import { thisTurn } from '../../core/events/turn';
import { activeRun, type Facts } from '../../core/run/facts';
import { sum, without } from '../../lib/list';
import { orElse } from '../../lib/problem';
import { count } from '../../lib/text/excerpt';
import { placeOfFile } from '../changes/own-changes';
import { shellEffects } from '../changes/track-changes';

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

/** A longer file counts as one file of no lines. */
const MAX_LINES = 20_000;

/** On some hosts a subagent looks like a session that nobody opened or prompted. */
export const hasUser = (facts: Facts): boolean =>
  facts.sessionLog('prompted').length > 0 || facts.sessionLog('opened').length > 0;

/** Whether this turn's edits are being measured: no run is open, no skill was loaded for them, and none was held yet. */
export function isWatched(facts: Facts): boolean {
  if (!hasUser(facts) || activeRun(facts) || thisTurn(facts, 'held').some(({ what }) => what === 'edit')) return false;
  const isPrinciple = (name: string): boolean =>
    facts.probe.catalog().entries.some((entry) => entry.name === name && entry.kind === 'principle');
  return thisTurn(facts, 'read').every(({ name }) => isPrinciple(name));
}

/** FNV-1a, cut to 20 bits: enough to tell a file's lines apart, and too little to give any of them away. */
function fingerprint(line: string): number {
  let hash = 0x811c9dc5;
  for (let n = 0; n < line.length; n++) hash = Math.imul(hash ^ line.charCodeAt(n), 0x01000193);
  return hash >>> 12;
}

/** A file's lines as numbers, so that an edit's size is known without git, and apart from what was uncommitted before. */
export function lineFingerprints(facts: Facts, file: string): number[] | undefined {
  // A file that is too large or unreadable is the edit tool's to report.
  const lines = orElse(() => (facts.read(file) ?? '').split(/\r?\n/), undefined);
  if (lines?.at(-1) === '') lines.pop();
  return lines && lines.length <= MAX_LINES ? lines.map(fingerprint) : undefined;
}

/** A replaced line counts once. */
const linesChanged = (before: readonly number[], after: readonly number[]): number =>
  Math.max(without(before, after).length, without(after, before).length);

/** The size of this turn's edits to code so far. */
function growth(facts: Facts): { files: number; lines: number } {
  const sizes = thisTurn(facts, 'edited').flatMap(({ root, path, lines }) => {
    if (!isCode(path)) return [];
    const now = lines && lineFingerprints(facts, join(root, path));
    return lines && now ? linesChanged(lines, now) || [] : 0;
  });
  return { files: sizes.length, lines: sum(sizes) };
}
