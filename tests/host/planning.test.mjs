import { expect, test } from 'vitest';
import { KOREAN_PLAN, tick } from '../planning/fixtures.mjs';
import { bash, textOf } from '../support/drive.mjs';
import { driveHost, mainTexts, write } from '../support/host.mjs';
import { makeProject, NODE_PROJECT } from '../support/project.mjs';

const GOAL = '결제 실패를 중복 청구 없이 재시도한다.';
const PHASE = 'Phase 2: 재시도 구현';
const START = bash('pawl start task_plan.md');

const lastContext = ({ requests }) => textOf(requests.findLast(({ kind }) => kind === 'main').body.messages);
const holdingGoal = (result) => mainTexts(result).flatMap((text, n) => (text.includes(GOAL) ? [n] : []));

function projectAtPhaseTwo() {
  const plan = tick(KOREAN_PLAN, '재시도').replace('in_progress', 'complete').replace('pending', 'in_progress');
  return makeProject({ ...NODE_PROJECT, 'task_plan.md': plan });
}

test('the goal and phase come back after /compact, once, and stay out of other sessions', async () => {
  const project = projectAtPhaseTwo();
  const result = await driveHost(project, {
    prompt: ['시작', '/compact', '계속', '계속'],
    script: [START, '시작했습니다.', bash('git status'), bash('npm test'), '진행 중입니다.', '진행 중입니다.'],
  });
  const texts = mainTexts(result);
  // Six turns were scripted: the unfinished plan forced no other.
  expect(texts).toHaveLength(6);
  expect(holdingGoal(result)).toEqual([2]);
  expect(texts[2]).toContain(PHASE);
  expect(texts.slice(3).join()).not.toContain(PHASE);

  const second = await driveHost(project, { prompt: '안녕', script: ['안녕하세요.'] });
  expect(mainTexts(second)).toHaveLength(1);
  expect(lastContext(second).match(/pawl resume --run|결제 실패|재시도 구현/g)).toEqual(['pawl resume --run']);
});

test('they come back after automatic compaction in mid-turn, but not after /clear', async () => {
  const result = await driveHost(projectAtPhaseTwo(), {
    prompt: ['시작', '/clear', '안녕'],
    script: [
      START,
      bash('ls'),
      { content: bash('ls'), usage: { input_tokens: 990_000 } },
      bash('git status'),
      '끝.',
      '네.',
    ],
  });
  expect(result.requests.filter(({ kind }) => kind === 'compact')).toHaveLength(1);
  expect(holdingGoal(result)).toEqual([3]);
  expect(mainTexts(result)[3]).toContain(PHASE);
  expect(lastContext(result).match(/pawl resume --run|결제 실패|재시도 구현/g)).toEqual(['pawl resume --run']);
});

test('the host’s own events close a phase, log the work and carry the advice on errors', async () => {
  const project = makeProject();
  const edit = () => write(project.root, 'task_plan.md', ['읽기', '목록'].reduce(tick, project.read('task_plan.md')));
  const result = await driveHost(project, {
    script: [
      bash('pawl plan "결제 재시도" --phase "조사: 읽기; 목록" --phase "구현: 반복문 작성" --phase "검증"'),
      START,
      write(project.root, 'docs/rules.md', '규칙'),
      bash('cat absent.txt'),
      bash('cat absent.txt'),
      bash('cat task_plan.md'),
      edit,
      bash('npm test'),
      '끝.',
    ],
  });
  const texts = mainTexts(result);
  expect(texts[5]).toContain('Attempt 2 failed from the same cause. It was a repeat on unchanged code.');
  expect(texts[8]).toMatch(/\n다음 작업 제안: 반복문 작성\n근거: Phase 2/);
  expect(project.read('progress.md')).toMatch(/오류 \(시도 2.*검증 결과: 통과.*변경 파일: `docs\/rules\.md`/s);
});
