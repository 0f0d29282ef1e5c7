import type { SessionRecord } from '../../core/ledger/schema';
import type { Facts } from '../../core/run/facts';
import { diffFiles, type FileDiff } from '../../lib/diff';
import { matchesAny } from '../../lib/text/glob';
import type { OwnChange } from '../changes/own-changes';

// Compiling the globs costs more than a git call, and the resident hook process meets the same ones at every stop.
let compiled: { key: string; matches: (path: string) => boolean } | undefined;

export function sensitiveAmong(paths: readonly string[], facts: Facts): string[] {
  const globs = facts.settings().sensitivePaths;
  const key = globs.join('\0');
  if (compiled?.key !== key) compiled = { key, matches: matchesAny(globs) };
  const { matches } = compiled;
  return paths.filter((path) => matches(path));
}

/** The diff of the change's own files, without the user's other uncommitted work. */
export function diffOf({ repo, paths, base }: OwnChange, facts: Facts): FileDiff[] {
  const own = new Set(paths);
  return diffFiles(facts.probe.change(base, undefined, repo).diff).filter(
    ({ path, from }) => own.has(path) || own.has(from),
  );
}

function linesIn({ text }: FileDiff): number {
  const lines = text.includes('\n@@') ? text.slice(text.indexOf('\n@@')).split('\n') : [];
  return Math.max(...['+', '-'].map((sign) => lines.filter((line) => line.startsWith(sign)).length));
}

/** Light is small and touches nothing sensitive. */
export function tierOf(change: OwnChange, facts: Facts): SessionRecord {
  const { smallChange } = facts.settings();
  const record = { type: 'tiered', root: change.repo.root, files: change.paths.length } as const;
  if (sensitiveAmong(change.paths, facts).length > 0) return { ...record, tier: 'sensitive' };
  if (record.files > smallChange.files) return { ...record, tier: 'standard' };
  const lines = diffOf(change, facts).reduce((sum, file) => sum + linesIn(file), 0);
  return { ...record, lines, tier: lines > smallChange.lines ? 'standard' : 'light' };
}
