import { join } from 'node:path';
import { isCode } from '../../core/checks/code-paths';
import { thisTurn } from '../../core/events/turn';
import { activeRun, type Facts } from '../../core/run/facts';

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
  try {
    const lines = (facts.read(file) ?? '').split(/\r?\n/);
    if (lines.at(-1) === '') lines.pop();
    return lines.length > MAX_LINES ? undefined : lines.map(fingerprint);
  } catch {
    // A file that is too large or unreadable is the edit tool's to report.
    return undefined;
  }
}

/** A replaced line counts once. */
function linesChanged(before: readonly number[], after: readonly number[]): number {
  const left = new Map<number, number>();
  for (const line of before) left.set(line, (left.get(line) ?? 0) + 1);
  let kept = 0;
  for (const line of after) {
    if (!left.get(line)) continue;
    left.set(line, (left.get(line) ?? 0) - 1);
    kept++;
  }
  return Math.max(before.length, after.length) - kept;
}

/** The size of this turn's edits to code so far. */
export function growth(facts: Facts): { files: number; lines: number } {
  const sizes = thisTurn(facts, 'edited').flatMap(({ root, path, lines }) => {
    if (!isCode(path)) return [];
    const now = lines && lineFingerprints(facts, join(root, path));
    return lines && now ? linesChanged(lines, now) || [] : 0;
  });
  return { files: sizes.length, lines: sizes.reduce((sum, size) => sum + size, 0) };
}
