import { type Language, PROMPTS, WORDING } from '../../lib/languages/planning-text';
import { FINDINGS_FILE, KEPT_CURRENT, PLAN_FILE, PROGRESS_FILE } from './task-plan';

export interface Draft {
  readonly title: string;
  readonly goal: string;
  /** Each is `Title: box; box`. */
  readonly phases: readonly string[];
  readonly language: Language;
  readonly date: string;
}

function phaseLines(phase: string, n: number, status: string): string[] {
  const [, title = phase, items = ''] = phase.match(/^(.+?)[:：] (.*)$/) ?? [];
  const boxes = (items || title).split(';').flatMap((item) => (item.trim() ? [`- [ ] ${item.trim()}`] : []));
  return [`### Phase ${n + 1}: ${title}`, ...boxes, `- ${status}: ${n === 0 ? 'in_progress' : 'pending'}`, ''];
}

/** The three files. Their hints are comments, so a file with nothing saved in it reads as empty. */
export function templates({ title, goal, phases, language, date }: Draft): Record<string, string> {
  const [words, prompts] = [WORDING[language], PROMPTS[language]];
  const plan = [
    [`# ${words.planTitle}`, '', `> ${title}`, ''],
    [`## ${words.goal}`, goal, ''],
    [`## ${words.current}`, `Phase 1 ${KEPT_CURRENT}`, ''],
    [`## ${words.phases}`, ''],
    ...(phases.length > 0 ? phases : prompts.phases).map((phase, n) => phaseLines(phase, n, words.status)),
    [`## ${words.decisions}`, `<!-- ${prompts.decisions} -->`, ''],
    [`## ${words.errors}`, `<!-- ${prompts.errors} -->`, '', words.errorColumns, '|---|---|---|', ''],
  ];
  const findings = [
    [`# ${words.findingsTitle}`, ''],
    [
      `## ${words.research}`,
      `<!-- ${prompts.research}`,
      `- ${prompts.point} (${words.source}: ${prompts.place}) -->`,
      '',
    ],
    [`## ${words.reasons}`, ''],
    [`## ${words.questions}`, ''],
  ];
  const labels = [words.did, words.changed, words.command, words.result, words.errors, words.next, words.nextEvidence];
  const progress = [
    [`# ${words.progressTitle}`, ''],
    ['<!--', `- ${words.current}:`, ...labels.map((label) => `- ${label}:`), '-->', ''],
    [`## ${date}`, `- ${words.current}: Phase 1`, ''],
  ];
  const text = (lines: string[][]): string => lines.flat().join('\n');
  return { [PLAN_FILE]: text(plan), [FINDINGS_FILE]: text(findings), [PROGRESS_FILE]: text(progress) };
}
