import { type Language, WORDING } from '../../lib/languages/planning-text';
import { FINDINGS_FILE, KEPT_CURRENT, PLAN_FILE, PROGRESS_FILE } from './task-plan';

export interface Draft {
  readonly title: string;
  readonly goal: string;
  /** Each is `Title: box; box`. */
  readonly phases: readonly string[];
  readonly language: Language;
  readonly date: string;
}

function phaseText(phase: string, n: number, status: string): string {
  const [, title = phase, items = ''] = phase.match(/^(.+?)[:：] (.*)$/) ?? [];
  const boxes = (items || title).split(';').flatMap((item) => (item.trim() ? [`- [ ] ${item.trim()}`] : []));
  return [`### Phase ${n + 1}: ${title}`, ...boxes, `- ${status}: ${n === 0 ? 'in_progress' : 'pending'}`].join('\n');
}

/** The three files. Their hints are comments, so a file with nothing saved in it reads as empty. */
export function templates({ title, goal, phases, language, date }: Draft): Record<string, string> {
  const words = WORDING[language];
  const plan = [
    `# ${words.planTitle}\n\n> ${title}`,
    `## ${words.goal}\n${goal}`,
    `## ${words.current}\nPhase 1 ${KEPT_CURRENT}`,
    `## ${words.phases}`,
    ...(phases.length > 0 ? phases : words.usualPhases).map((phase, n) => phaseText(phase, n, words.status)),
    `## ${words.decisions}\n<!-- ${words.decisionsHint} -->`,
    `## ${words.errors}\n<!-- ${words.errorsHint} -->\n\n${words.errorColumns}\n|---|---|---|`,
  ];
  const hint = `<!-- ${words.researchHint}\n- ${words.point} (${words.source}: ${words.place}) -->`;
  const sections = [`${words.research}\n${hint}`, words.reasons, words.questions];
  const findings = [`# ${words.findingsTitle}`, ...sections.map((section) => `## ${section}`)];
  const labels = [words.did, words.changed, words.command, words.result, words.errors, words.next, words.nextEvidence];
  const form = ['<!--', ...[words.current, ...labels].map((label) => `- ${label}:`), '-->'].join('\n');
  const progress = [`# ${words.progressTitle}`, form, `## ${date}\n- ${words.current}: Phase 1`];
  const text = (paragraphs: string[]): string => `${paragraphs.join('\n\n')}\n`;
  return { [PLAN_FILE]: text(plan), [FINDINGS_FILE]: text(findings), [PROGRESS_FILE]: text(progress) };
}
