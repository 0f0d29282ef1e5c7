import { claudeEditor } from '../support/claude-editor.mjs';
import { makeProject, NODE_PROJECT } from '../support/project.mjs';

export const PLAN = `# Task Plan

## Goal
Retry failed payments without charging twice.

## Phases

### Phase 1: Study the gateway
- [ ] Read the retry rules
- **Status:** in_progress

### Phase 2: Build the retry
- [ ] Write the loop
- [ ] Cap the attempts
- **Status:** pending

### Phase 3: Release notes
- [ ] Describe the change
- **Status:** pending
`;

export const KOREAN_PLAN = `# 작업 계획

## 목표
결제 실패를 중복 청구 없이 재시도한다.

## 단계

### Phase 1: 게이트웨이 조사
- [ ] 재시도 규칙 읽기
- 상태: in_progress

### Phase 2: 재시도 구현
- [ ] 반복문 작성
- 상태: pending

### Phase 3: 문서 정리
- [ ] 변경 내용 설명
- 상태: pending
`;

export const tick = (text, item) => text.replace(`[ ] ${item}`, `[x] ${item}`);

/** A project and an editor session in which a task plan has just been started. */
export async function startedTaskPlan({
  plan = PLAN,
  path = 'task_plan.md',
  base = NODE_PROJECT,
  files,
  ...options
} = {}) {
  const project = makeProject({ ...base, [path]: plan, ...files });
  const editor = claudeEditor(project, options);
  await editor.start();
  const started = await editor.shell(`pawl start ${path}`);
  const edit = (change) => editor.write(path, change(project.read(path)));
  const statuses = () => project.json(['lint', path]).files[0].phases.map(({ status }) => status);
  async function finish(...items) {
    await edit((text) => items.reduce(tick, text));
    return editor.shell('npm test');
  }
  return { project, editor, started, edit, statuses, finish };
}
