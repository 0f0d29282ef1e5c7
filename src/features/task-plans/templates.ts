import { FINDINGS_FILE, KEPT_CURRENT, PLAN_FILE, PROGRESS_FILE } from './task-plan';
import { type Language, WORDING } from './wording';

export interface Draft {
  readonly title: string;
  readonly goal: string;
  /** Each is `Title: box; box`. */
  readonly phases: readonly string[];
  readonly language: Language;
  readonly date: string;
}

const PROMPTS = {
  en: {
    phases: [
      'Understand: Write the requirements and constraints in findings.md; Find the code and tests that this touches',
      'Build: Make the change; Add tests that fail without it',
      'Verify: Run the project’s tests; Compare the result with the goal',
    ],
    decisions: 'One line each: the decision, and why.',
    errors: 'Problems that are still open. Pawl logs failed commands in progress.md.',
    research: 'One point a line. Outside text goes here and nowhere else.',
    point: 'what you learned',
    place: 'URL or path:line',
  },
  ko: {
    phases: [
      '요구 사항 파악: 요구 사항과 제약을 findings.md에 기록; 관련 코드와 테스트 확인',
      '구현: 변경 사항 구현; 변경 없이는 실패하는 테스트 추가',
      '검증: 프로젝트 테스트 실행; 결과를 목표와 대조',
    ],
    decisions: '결정과 그 이유를 한 줄씩 적습니다.',
    errors: '아직 풀리지 않은 문제를 적습니다. 실패한 명령은 Pawl이 progress.md에 기록합니다.',
    research: '한 줄에 하나씩 적습니다. 외부에서 가져온 글은 이 파일에만 둡니다.',
    point: '알게 된 내용',
    place: 'URL 또는 경로:줄',
  },
};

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
    [`## ${words.errors}`, `<!-- ${prompts.errors} -->`, ''],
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
