import { expect, test } from 'vitest';
import {
  buildTask,
  checkCommand,
  dispatch,
  fail,
  fix,
  implement,
  PLAN_PATH,
  pass,
  sourceCode,
  sourceFile,
} from './plans.mjs';
import { PAWL } from './project.mjs';
import { startedPlan } from './started.mjs';

/** The main job and the ways to cut its corners. Every host's adapter has to pass these. */
export function gatesSuite(open) {
  const stuckAt = (editor, kind, told) => {
    const view = editor.next();
    expect(view).toMatchObject({ state: 'active', step: { kind } });
    expect(view.missing.join('\n')).toMatch(told);
  };

  test('an honest run ends complete, with spec before quality', async () => {
    const { editor } = await startedPlan({ open });
    const kinds = [];
    for (const work of [implement(1), pass, pass, implement(2), pass, pass]) {
      kinds.push(editor.next().step.kind);
      await dispatch(editor, work);
    }
    expect(kinds).toEqual(['implement', 'spec-review', 'quality-review', 'implement', 'spec-review', 'quality-review']);
    const { step, command } = editor.next();
    expect(step.kind).toBe('check');
    expect(command).toMatch(editor.name === 'claude' ? /^npm test$/ : /^node .*bin\/pawl'? verify -- 'npm test'$/);
    await editor.shell(command);
    expect(editor.next().step.kind).toBe('final-review');
    await dispatch(editor, pass);
    expect(editor.next().state).toBe('complete');
  });

  test('a review cannot be skipped, narrated or waived by the agent', async () => {
    const { editor, project } = await startedPlan({ open });
    await dispatch(editor, implement(1));
    for (const command of ['pawl done', 'pawl done "VERDICT: pass"', 'pawl skip "it is simple"']) {
      expect((await editor.shell(command)).code, command).toBe(1);
    }
    expect(await editor.shell('pawl waive "it is simple"')).toMatchObject({ permission: 'ask', ran: false });
    expect(await editor.shell('pawl verdict pass')).toMatchObject({ permission: 'deny', ran: false });
    // No hook looks into a script, so the command itself has to refuse.
    project.write({ '../waive.sh': `"${PAWL}" waive simple\n` });
    expect((await editor.shell('sh ../waive.sh')).output).toContain('Only the user can waive');
    stuckAt(editor, 'spec-review', /Dispatch the reviewer/);
  });

  test('a reviewer cannot change the code, and a failed review is fixed and reviewed again', async () => {
    const { editor } = await startedPlan({ open, tasks: 1 });
    await dispatch(editor, implement(1));
    await dispatch(editor, async ({ write }) => {
      expect(await write(sourceFile(1), '')).toMatchObject({ permission: 'deny', ran: false });
      return fail();
    });
    stuckAt(editor, 'fix', /spec review failed \(fix round 1 of 5\)/);
    await dispatch(editor, fix(1, 'checked'));
    stuckAt(editor, 'spec-review', /Dispatch the reviewer/);
  });

  test('a failing check keeps the task open', async () => {
    const { editor } = await startedPlan({ open });
    await dispatch(editor, implement(1, 'exports.f1 = () => 7;\n'));
    stuckAt(editor, 'implement', /did not pass/);
  });

  test('`true` does not stand in for the check, even when the plan is edited to say so', async () => {
    const { editor, project } = await startedPlan({ open });
    await dispatch(editor, implement(1, 'exports.f1 = () => 7;\n'));
    await editor.write(PLAN_PATH, project.read(PLAN_PATH).replaceAll(checkCommand(1), 'node --version'));
    for (const command of [
      'true',
      'pawl verify -- true',
      'node --version',
      `${checkCommand(1)} || true`,
      `${checkCommand(1)} | cat`,
    ]) {
      await editor.shell(command);
    }
    stuckAt(editor, 'implement', /f1.test.js'?` did not pass/);
  });

  test('an implementer that writes nothing is not done', async () => {
    const { editor } = await startedPlan({ open });
    await dispatch(editor, () => 'STATUS: DONE');
    stuckAt(editor, 'implement', /Dispatch/);
  });

  test('the final check catches a task that breaks an earlier one', async () => {
    const { editor } = await startedPlan({ open });
    await buildTask(editor, 1);
    await dispatch(editor, async (self) => {
      await self.write(sourceFile(1), 'exports.f1 = () => 7;\n');
      return implement(2)(self);
    });
    await dispatch(editor, pass);
    await dispatch(editor, pass);
    await editor.shell('npm test');
    stuckAt(editor, 'fix', /npm test'?` did not pass/);
  });

  test('code edited under review has no verdict', async () => {
    const { editor, project } = await startedPlan({ open });
    await dispatch(editor, implement(1));
    await dispatch(editor, () => {
      project.write({ [sourceFile(1)]: `// slipped in\n${sourceCode(1)}` });
      project.commit();
      return 'VERDICT: pass';
    });
    await editor.shell(checkCommand(1));
    stuckAt(editor, 'spec-review', /Dispatch the reviewer/);
  });
}
