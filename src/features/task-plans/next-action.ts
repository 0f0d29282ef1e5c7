import { type CheckResult, commandRun, ownKey, touchedKey } from '../../core/checks/results';
import type { Facts } from '../../core/run/facts';
import { lastOf, type Run } from '../../core/run/fold';
import { CLOSING_KEY } from '../../core/run/gate';
import type { Position } from '../../core/run/position';
import { type Language, WORDING, type Wording } from '../../lib/languages/planning-text';
import { oneLine } from '../../lib/text/excerpt';
import { fails, phaseChecks } from './phase-gate';
import { isPhaseStep, phaseOf, planOf } from './phase-steps';
import { openBoxes } from './task-plan';

/** Someone else's words as Markdown code, so that they stay text. */
export const asCode = (text: string, max = 120): string => `\`${oneLine(text, max).replaceAll('`', "'")}\``;

/** What was run, so worded that nobody later takes a run of a few tests for a green suite. */
export function checkName(check: CheckResult, words: Wording, max: number): string {
  const scope = ownKey(check).endsWith(touchedKey('')) ? ` (${words.touchedOnly})` : '';
  return asCode(commandRun(check), max) + scope;
}

interface Proposal {
  readonly action: string;
  readonly evidence: string;
}

/**
 * The one next action: what holds up the current phase, else its first open item. It comes only from the plan and the
 * ledger, so it is never new work. There is none to give while the run is paused, abandoned or cannot be judged.
 */
export function nextAction({ run, current }: Position, facts: Facts): Proposal | undefined {
  const words = WORDING[languageOf(run)];
  if (run.phase === 'complete' || run.phase === 'unverified') {
    const phases = run.steps.filter(isPhaseStep);
    const inherited = phases.filter(({ key }) => run.closed.get(key)?.how === 'inherited');
    const closed = words.allClosed(phases.length, inherited.length);
    return { action: words.none, evidence: run.phase === 'complete' ? closed : `${closed} ${words.endedUnverified}` };
  }
  if (!current?.unmet.length) return undefined;
  const { step, need } = current;
  if (step.key === CLOSING_KEY) return { action: words.review, evidence: words.codeChanged };
  if (!isPhaseStep(step)) return { action: words.ask, evidence: words.notAgreed };
  const phase = phaseOf(step, planOf(run, facts));
  if (!phase) return undefined;
  const name = `Phase ${phase.id}`;
  const place = (line: number): string => `${oneLine(run.start.source.name)}:${line}`;
  if (need.kind === 'blocked') return { action: words.unblock(name), evidence: words.isBlocked(place(phase.line)) };

  const { tree } = facts.snapshot();
  const [box] = openBoxes(phase);
  const checks = phaseChecks({ run, step, facts }).filter((check) => check.tree === tree);
  const failing = checks.findLast(fails);
  // While boxes are open, a failing check may be the very thing that they are about to mend.
  if (box || need.kind !== 'unverified') {
    const latest = lastOf(run, 'check');
    const isFresh = latest?.tree === tree && latest.exit === 0;
    const passed = isFresh ? ` ${words.lastPassed(checkName(latest, words, 60))}` : '';
    const evidence = box ? words.firstOpen(name, place(box.line)) : words.nextPhase(place(phase.line));
    return { action: oneLine(box?.text ?? phase.title, 160), evidence: evidence + passed };
  }
  if (failing) return { action: words.fix(asCode(failing.command)), evidence: words.failsNow(failing.exit, name) };
  if (checks.length > 0 && !need.command) return { action: words.note(name), evidence: words.needsNote };
  return { action: words.check(need.command && asCode(need.command), name), evidence: words.needsCheck };
}

export const languageOf = (run: Run): Language => lastOf(run, 'plan-scope')?.language ?? 'en';

export const proposalLines = (language: Language, { action, evidence }: Proposal): string =>
  `${WORDING[language].next}: ${action}\n${WORDING[language].evidence}: ${evidence}`;
