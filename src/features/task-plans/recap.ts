import { dirname, resolve } from 'node:path';
import { isPass, outcomeText, resultsOf, standing } from '../../core/checks/results';
import type { Facts } from '../../core/run/facts';
import { entriesOf, lastOf, type Run } from '../../core/run/fold';
import { WORDING } from '../../lib/languages/planning-text';
import { compact } from '../../lib/list';
import { asData, fewOf, oneLine } from '../../lib/text/excerpt';
import { linesOf } from '../../lib/text/markdown';
import { redact } from '../../lib/text/redact';
import { isOvercome } from './failures';
import { differences } from './faults';
import { asCode, checkName } from './next-action';
import { outlineOf } from './phase-forms';
import { planIn, planOf, withPhases } from './phase-steps';
import { besidePlan, FINDINGS_FILE, openBoxes, PROGRESS_FILE, type TaskPlan, WITHOUT_GIT } from './task-plan';

const RULE = /^[\s|:*_=-]*$/;
/** These entries of progress.md look ahead, and say nothing of what was done. */
const AHEAD = Object.values(WORDING).flatMap(({ current, next, nextEvidence }) => [current, next, nextEvidence]);

/** The lines of a file beside the plan that say something: no headings, comments, table heads or empty labels. */
function entriesIn(file: string, plan: string, facts: Facts): string[] {
  const path = besidePlan(plan, file);
  // A link that came with the repository could point at any file of the user's.
  const inPlace = dirname(facts.realPath(path)) === facts.realPath(dirname(path));
  // Redacted whole, since a key may span lines.
  const { at, length } = outlineOf(redact((inPlace && facts.read(path)) || ''));
  return linesOf(1, length).flatMap((n) => {
    const line = at(n)
      .replace(/^\s*(?:[-*+]|\d+\.)\s+/, '')
      .trim();
    const isHead = line.startsWith('|') && at(n + 1).includes('|') && RULE.test(at(n + 1));
    return RULE.test(line) || line.startsWith('#') || isHead || /[:：]\**$/.test(line) ? [] : [line];
  });
}

/** The first and the latest entries: the first are often the requirements. */
function excerpt(entries: readonly string[], first: number, last: number): string {
  const kept = entries.length > first + last ? [...entries.slice(0, first), '…', ...entries.slice(-last)] : entries;
  return kept.map((entry) => oneLine(entry, 140)).join(' / ');
}

function workDone(run: Run, facts: Facts, changed: readonly string[]): string {
  const tree = facts.workRepo() && facts.snapshot().tree;
  const results = standing(resultsOf(run));
  const failing = results.filter((result) => !isPass(result) && result.kind !== 'search');
  // A failure comes first, and no number of later passes crowds it out.
  const checks = [...failing.slice(-4), ...results.filter(isPass).slice(-2)].map((check) => {
    const failed = check.outcome === 'passed' ? '' : ` (${oneLine(outcomeText(check), 160)})`;
    return `${checkName(check, WORDING.en, 80)} exit ${check.exit}${failed}${check.tree === tree ? '' : ', before later changes'}`;
  });
  const noted = entriesOf(run, 'noted').slice(-2);
  const notes = noted.map(({ text }) => `noted: ${oneLine(text, 160)}`);
  if (changed.length + checks.length + notes.length > 0)
    return [fewOf(changed, 6) || 'no file', checks.join('; ') || 'no check yet', ...notes].join('; ');
  const logged = entriesIn(PROGRESS_FILE, resolve(run.root, run.start.source.name), facts);
  const past = logged.filter((line) => !AHEAD.some((label) => line.startsWith(`${label}:`)));
  const earlier = excerpt(past, 0, 3);
  return earlier && `by ${PROGRESS_FILE} alone: ${earlier}`;
}

function whereWeAre(run: Run, plan: TaskPlan): { phase: string; remains: string } {
  const pairs = withPhases(run, plan);
  const [now, ...later] = pairs.filter(({ step }) => !run.closed.has(step.key));
  if (pairs.length === 0) return { phase: '', remains: '' };
  if (!now) return { phase: 'all are closed', remains: 'the final check and review' };
  const inherited = pairs.filter(({ step }) => run.closed.get(step.key)?.how === 'inherited').length;
  const status = now.phase.status === 'complete' ? 'unverified' : now.phase.status;
  const boxes = openBoxes(now.phase).map(({ text }) => oneLine(text, 90));
  const then = later.length > 0 ? `; then ${fewOf(later.map(({ step }) => oneLine(step.title, 60)))}` : '';
  return {
    phase: `${oneLine(now.step.title)} (${status}${inherited > 0 ? `; ${inherited} inherited as complete` : ''})`,
    remains: `${boxes.length > 0 ? fewOf(boxes) : 'closing this phase'}${then}`,
  };
}

/** Each of `answers` is a label and its text. An empty one is left out. */
function recapText(name: string, answers: readonly (readonly string[])[], last: string): string {
  const lines = answers.flatMap(([label, answer]) => (answer ? `${label}: ${answer}` : []));
  return compact([`Task plan ${oneLine(name)}:`, asData(lines.join('\n'), 3200), last]).join('\n');
}

/** Answers five questions for a model that has lost its context, and says which of them the files cannot answer. */
export function recap(run: Run, facts: Facts): string {
  const { name } = run.start.source;
  const plan = planOf(run, facts);
  const changed = facts.workRepo() ? facts.changedSince(run.start.base) : [];
  const { phase, remains } = whereWeAre(run, plan);
  const agreedGoal = lastOf(run, 'plan-scope')?.goal || plan.goal || run.start.goal;
  const found = excerpt(entriesIn(FINDINGS_FILE, resolve(run.root, name), facts), 2, 3);
  const answers = [
    ['Goal', oneLine(agreedGoal, 400), 'what the goal is'],
    ['Phase', phase, 'which phase this is'],
    ['Remains', remains, 'what remains'],
    ['Found', found, `what was found (nothing in ${FINDINGS_FILE})`],
    ['Changed and checked', workDone(run, facts, changed), 'what was changed and checked (nothing on record)'],
  ];
  const failure = entriesOf(run, 'command-failed').findLast(({ attempt }) => attempt > 0);
  const lasting = failure && !isOvercome(run, failure) ? [failure] : [];
  const failed = lasting.map(({ attempt, command, error }) => [
    `Last failure (attempt ${attempt})`,
    `${asCode(command, 80)}: ${oneLine(error)}`,
  ]);
  const differing = differences(plan, name, facts, changed).map((line) => ['Differs', line]);
  const unanswered = answers.flatMap(([, answer, question]) => (answer ? [] : question)).join('; ');
  const last = unanswered && `The files cannot answer: ${unanswered}.`;
  return recapText(name, [...answers, ...failed, ...differing.slice(0, 3)], last);
}

/** Outside git there is no run, so the files alone say where the work stands. Nothing, once every phase is complete. */
export function recapOfFiles(name: string, facts: Facts): string | undefined {
  const path = resolve(facts.cwd, name);
  const { goal, phases } = planIn(redact(facts.read(path) ?? ''));
  const open = phases.filter(({ status }) => status !== 'complete');
  const now = open.find(({ status }) => status === 'in_progress') ?? open[0];
  if (!now) return undefined;
  const later = open.filter((phase) => phase !== now).map(({ title }) => title);
  const remains = [...openBoxes(now).map(({ text }) => text), ...later].map((each) => oneLine(each, 90));
  const answers = [
    ['Goal', oneLine(goal, 400)],
    ['Phase', `${oneLine(now.title)} (${now.status})`],
    ['Remains', fewOf(remains, 6)],
    ['Found', excerpt(entriesIn(FINDINGS_FILE, path, facts), 2, 3)],
    ['Logged', excerpt(entriesIn(PROGRESS_FILE, path, facts), 0, 3)],
  ];
  return recapText(name, answers, WITHOUT_GIT);
}
