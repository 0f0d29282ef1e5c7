import { expect, test } from 'vitest';
import { dispatched, mainTexts } from '../support/host.mjs';
import { bugFix, ideaToMerge, SPEC, SPEC_PATH } from '../support/journeys.mjs';
import { PLAN_PATH, sourceFile } from '../support/plans.mjs';

test('idea to merged branch, with a failed review and a compaction on the way', async () => {
  const { project, result } = await ideaToMerge({ rough: true });
  const texts = mainTexts(result);
  expect(texts.filter((text) => text.includes('The user must approve'))).toHaveLength(1);
  expect(dispatched(result).slice(2, 7)).toEqual([
    'task-2 implement',
    'task-2 spec-review',
    'task-2 fix',
    'task-2 spec-review',
    'task-3 implement',
  ]);
  expect(dispatched(result)).toHaveLength(13);
  expect(result.requests.filter(({ kind }) => kind === 'compact')).toHaveLength(1);
  expect(texts.some((text) => text.includes('do not redo them') && text.includes('task-4'))).toBe(true);

  expect(project.json('status').state).toBe('complete');
  expect(project.git('branch', '--format=%(refname:short)')).toBe('main');
  expect(project.git('status', '--porcelain')).toBe('');
  expect(project.has('.worktrees/multipliers')).toBe(false);
  expect(project.read(sourceFile(2))).toContain('RangeError');
  expect(project.read(SPEC_PATH)).toBe(SPEC);
  expect(project.read(PLAN_PATH)).not.toContain('[ ]');
});

test('/poteto-mode, typed bare, runs bug-fix to complete', async () => {
  const { project, result } = await bugFix();
  expect(mainTexts(result)[0]).toContain('Pick the playbook');
  const steps = mainTexts(result).flatMap((text) => text.match(/(?<=^|\n|: )Pawl [a-z-]+(?=( \(\w+\))?:)/g) ?? []);
  expect(steps).toEqual(['Pawl reproduce', 'Pawl failing-test', 'Pawl fix', 'Pawl review']);
  expect(project.json('status')).toMatchObject({ state: 'complete', verdicts: [{ pass: true, source: 'observed' }] });
});
