// What Pawl writes in planning files, in each language that it has templates for.

const en = {
  planTitle: 'Task Plan',
  goal: 'Goal',
  current: 'Current Phase',
  phases: 'Phases',
  status: 'Status',
  decisions: 'Decisions',
  errors: 'Errors',
  errorColumns: '| Error | Attempt | Resolution |',
  findingsTitle: 'Findings',
  research: 'Research',
  source: 'Source',
  reasons: 'Reasons for Technical Decisions',
  questions: 'Open Questions',
  progressTitle: 'Progress',
  did: 'Work done',
  changed: 'Changed files',
  command: 'Command',
  result: 'Result',
  next: 'Next action',
  evidence: 'Evidence',
  nextEvidence: 'Evidence',

  none: 'none',
  passed: 'passed',
  failed: 'failed',
  unchanged: 'on unchanged code',
  attempt: (n: number) => `attempt ${n}`,
  allInherited: 'The plan marks every phase complete. Pawl checked none of them.',
  allClosed: (closed: number, inherited: number) =>
    `All phases are closed (${closed}${inherited > 0 ? `, of which ${inherited} inherited` : ''}).`,
  endedUnverified: 'The run is unverified.',
  firstOpen: (phase: string, place: string) => `It is the first open item of ${phase} (${place}).`,
  nextPhase: (place: string) => `It is the next unfinished phase (${place}).`,
  lastPassed: (command: string) => `${command} passed on this code.`,
  fix: (command: string) => `Fix the failure of ${command}`,
  failsNow: (exit: number, phase: string) =>
    `It exits ${exit} on this code, and ${phase} cannot close until it passes.`,
  check: (command: string | undefined, phase: string) => `${command ? `Run ${command}` : 'Run a check'} for ${phase}`,
  needsCheck: 'Its work is marked done, but no passing check is on record.',
  note: (phase: string) => `Settle or note the open problems of ${phase}`,
  needsNote: 'Its check passed, but a problem still stands.',
  unblock: (phase: string) => `Clear what blocks ${phase}`,
  isBlocked: (place: string) => `It is marked blocked (${place}), and no other phase is under way.`,
  ask: 'Get the user’s decision on the change to the plan',
  notAgreed: 'The plan differs from what the user agreed to.',
  review: 'Check and review the final code',
  codeChanged: 'Every phase is closed, and the code changed.',
};

const ko: typeof en = {
  planTitle: '작업 계획',
  goal: '목표',
  current: '현재 단계',
  phases: '단계',
  status: '상태',
  decisions: '결정',
  errors: '오류',
  errorColumns: '| 오류 | 시도 | 해결 |',
  findingsTitle: '발견 사항',
  research: '조사 결과',
  source: '근거',
  reasons: '기술적 결정 근거',
  questions: '미해결 질문',
  progressTitle: '진행 기록',
  did: '수행 작업',
  changed: '변경 파일',
  command: '실행 명령',
  result: '검증 결과',
  next: '다음 작업 제안',
  evidence: '근거',
  nextEvidence: '제안 근거',

  none: '없음',
  passed: '통과',
  failed: '실패',
  unchanged: '코드 변경 없이 반복',
  attempt: (n) => `시도 ${n}`,
  allInherited: '계획의 모든 단계가 완료로 표시되어 있습니다. Pawl이 검증한 단계는 없습니다.',
  allClosed: (closed, inherited) =>
    `${closed}개 단계가 모두 끝났습니다${inherited > 0 ? `(${inherited}개는 시작 전에 완료)` : ''}.`,
  endedUnverified: '검증되지 않은 부분이 있습니다(unverified).',
  firstOpen: (phase, place) => `${phase}의 첫 미완료 항목입니다(${place}).`,
  nextPhase: (place) => `계획상 다음 미완료 단계입니다(${place}).`,
  lastPassed: (command) => `현재 코드에서 ${command} 검증을 통과했습니다.`,
  fix: (command) => `${command} 실패 원인 수정`,
  failsNow: (exit, phase) => `현재 코드에서 종료 코드 ${exit}(으)로 실패하며, 통과해야 ${phase} 완료가 가능합니다.`,
  check: (command, phase) => `${phase} 검증 실행${command ? `: ${command}` : ''}`,
  needsCheck: '작업은 끝난 것으로 표시됐지만 통과한 검증 기록이 없습니다.',
  note: (phase) => `${phase}의 남은 문제 해결 또는 기록`,
  needsNote: '검증은 통과했지만 남은 문제가 있습니다.',
  unblock: (phase) => `${phase}의 차단 원인 해소`,
  isBlocked: (place) => `blocked로 표시되어 있고(${place}) 진행 중인 다른 단계가 없습니다.`,
  ask: '계획 변경에 대한 사용자 결정 받기',
  notAgreed: '계획이 사용자가 동의한 내용과 다릅니다.',
  review: '최종 코드 검증 및 리뷰',
  codeChanged: '모든 단계가 끝났고 코드가 변경되었습니다.',
};

export const WORDING = { en, ko };
export type Language = keyof typeof WORDING;
export type Wording = typeof en;

export const languageIn = (text: string): Language => (/\p{sc=Hangul}/u.test(text) ? 'ko' : 'en');

export const LANGUAGES: Readonly<Record<string, Language>> = {
  en: 'en',
  english: 'en',
  ko: 'ko',
  korean: 'ko',
  한국어: 'ko',
};

export const PROMPTS = {
  en: {
    phases: [
      'Understand: Write the requirements and constraints in findings.md; Find the code and tests that this touches',
      'Build: Make the change; Add tests that fail without it',
      'Verify: Run the project’s tests; Compare the result with the goal',
    ],
    decisions: 'One line each: the decision, and why.',
    errors: 'Pawl adds a row for each failed command. Say there what solved it.',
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
    errors: '실패한 명령은 Pawl이 한 줄씩 추가합니다. 해결 방법을 그 줄에 적습니다.',
    research: '한 줄에 하나씩 적습니다. 외부에서 가져온 글은 이 파일에만 둡니다.',
    point: '알게 된 내용',
    place: 'URL 또는 경로:줄',
  },
};
