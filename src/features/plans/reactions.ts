import { basename, dirname } from 'node:path';
import { deny, reaction } from '../../core/events/reaction';
import type { SessionRecord } from '../../core/ledger/schema';
import { activeRun, type Facts } from '../../core/run/facts';
import { type Finding, isError } from '../../lib/problem';
import { digest } from '../../lib/text/digest';
import { asData } from '../../lib/text/excerpt';
import { matchesAny, pathWithin } from '../../lib/text/paths';
import { shellWord } from '../../lib/text/quote';
import { findingLines } from './lint/output';

const SHOWN_FINDINGS = 10;
const SHOWN_CHARS = 2500;

/** A warning is the same one wherever edits have moved it. */
const keyOf = ({ rule, message }: Finding): string =>
  digest(`${rule} ${message.replace(/line \d+|\d+ (tasks|lines)/g, '')}`).slice(0, 8);

/** The warnings about this file that the model's present context has had. */
function alreadyTold(facts: Facts, topic: string): string[] {
  const since = facts.sessionLog('opened').at(-1)?.seq ?? -1;
  const last = facts.sessionLog('told').findLast((told) => told.topic === topic && told.seq > since);
  return last?.digest.split(' ').filter(Boolean) ?? [];
}

/** With no repository to mark the project's top, it is above `docs/`, wherever the agent's shell has wandered. */
const topOutsideGit = (file: string, facts: Facts): string => file.match(/^(.+)[\\/]docs[\\/]/)?.[1] ?? facts.cwd;

/** Errors come back at every save, since they block the plan. A warning is said once. */
const lintOnSave = reaction('tell', ['after-edit'], ({ path, agent }, facts) => {
  if (!/\.(md|markdown)$/i.test(path) || /^(readme|index)\./i.test(basename(path))) return undefined;
  const file = facts.realPath(path);
  const root = facts.repoAt(dirname(file))?.root ?? topOutsideGit(file, facts);
  const inner = pathWithin(root, file) ?? file;
  const isWatched = matchesAny(facts.settings().planFolders);
  if (basename(path).toLowerCase() !== 'task_plan.md' && ![inner, pathWithin(facts.cwd, file) ?? inner].some(isWatched))
    return undefined;
  const text = facts.read(file);
  if (text === undefined) return undefined;

  const { findings } = facts.probe.lintDocument({ path: inner, text, root, settings: facts.settings() });
  const topic = `lint ${agent?.id ?? ''} ${digest(file)}`;
  const told = new Set(alreadyTold(facts, topic));
  const warnings = findings.filter((finding) => !isError(finding));
  const fresh = [...findings.filter(isError), ...warnings.filter((warning) => !told.has(keyOf(warning)))];
  const keys = [...new Set(warnings.map(keyOf))].slice(0, 500).join(' ');
  const session: SessionRecord[] = keys === [...told].join(' ') ? [] : [{ type: 'told', topic, digest: keys }];
  if (fresh.length === 0) return { session };
  const lines = findingLines(basename(inner), fresh.slice(0, SHOWN_FINDINGS));
  const all = `pawl lint ${shellWord(pathWithin(facts.cwd, file) ?? file)}`;
  const more = fresh.length > SHOWN_FINDINGS ? ` ${fresh.length - SHOWN_FINDINGS} more: \`${all}\`.` : '';
  const next = fresh.some(isError) ? 'Mend the errors and save again.' : 'Warnings do not block.';
  return { session, context: `Pawl lint:\n${asData(lines.join('\n'), SHOWN_CHARS)}\n${next}${more}` };
});

const TOPIC = 'plan-mode';
const SHOWN_PLACEHOLDERS = 5;

const wasHeld = (facts: Facts): boolean =>
  facts.sessionLog('told').findLast(({ topic }) => topic === TOPIC)?.digest === 'held';
const where = (facts: Facts) => ({ root: facts.repo?.root ?? facts.cwd, settings: facts.settings() });

/** Sends the editor's own plan back for a placeholder, once. After that the user is the judge. */
const lintHostPlan = reaction('tell', ['before-plan-exit'], ({ plan, path }, facts) => {
  const text = plan || (path && facts.read(path));
  if (!text || !facts.session || wasHeld(facts)) return undefined;
  const { findings } = facts.probe.lintDocument({ ...where(facts), path, text, loose: true }, 'plan');
  const placeholders = findings.filter((finding) => isError(finding) && finding.rule.startsWith('placeholder/'));
  if (placeholders.length === 0) return undefined;
  const lines = findingLines('plan', placeholders.slice(0, SHOWN_PLACEHOLDERS)).join('\n');
  const next = 'Fill them in, or ask the user, then call ExitPlanMode again. It is held only once.';
  const reason = `The plan has placeholders:\n${asData(lines, 1500)}\n${next}`;
  return { ...deny(reason), session: [{ type: 'told', topic: TOPIC, digest: 'held' }] };
});

const offerHostPlan = reaction('tell', ['after-plan-exit'], ({ plan, path }, facts) => {
  const session = wasHeld(facts) ? [{ type: 'told', topic: TOPIC, digest: 'approved' } as const] : [];
  const text = path && (facts.read(path) ?? plan);
  if (!text || !facts.repo || activeRun(facts)) return { session };
  // The offer is made only where `pawl start` would take the plan as it is.
  const { findings } = facts.probe.lintDocument({ ...where(facts), path, text }, 'plan');
  if (findings.some(isError)) return { session };
  return { session, context: `To build this plan with checks and reviews: \`pawl start ${shellWord(path)}\`.` };
});

export const reactions = [lintOnSave, lintHostPlan, offerHostPlan];
