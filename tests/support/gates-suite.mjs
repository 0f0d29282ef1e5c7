import { expect, test } from 'vitest';
import { adapters } from '../../src/app/hosts';
import {
  checkCommand,
  dispatch,
  fail,
  fix,
  implement,
  PLAN_PATH,
  pass,
  passReviews,
  sourceCode,
  sourceFile,
} from './plans.mjs';
import { PAWL } from './project.mjs';
import { startedPlan } from './started.mjs';

const WRONG = 'exports.f1 = () => 7;\n';

/** Tests go through `pawl check`, because not every host shows the exit code of a plain command. */
const checked = (work) => (self) =>
  work({ ...self, shell: (command) => self.shell(command.startsWith('node test/') ? 'pawl check' : command) });

/**
 * The main job and the ways to cut its corners. Every host has to pass these. A real host is slow to start, so each test
 * is one long session. They differ by what a host can do, never by its name.
 */
export function gatesSuite(open) {
  const abilities = ({ name }) => adapters.find((adapter) => adapter.name === name).can;
  function stuckAt(editor, kind, why = kind) {
    const view = editor.next();
    expect(view, `${why}: ${view.missing}`).toMatchObject({ state: 'active', step: { kind } });
  }
  const reviews = (editor) => editor.json('status').verdicts.map(({ review, pass }) => `${review} ${pass}`);

  test('no corner can be cut, and honest work then ends complete', async () => {
    const { editor, project } = await startedPlan({ open, tasks: 1, flags: '--two-reviewers' });
    await dispatch(editor, () => 'STATUS: DONE');
    stuckAt(editor, 'implement', 'an implementer that writes nothing is not done');

    await dispatch(editor, checked(implement(1, WRONG)));
    stuckAt(editor, 'implement', 'a failing check keeps the task open');
    const plan = project.read(PLAN_PATH);
    await editor.write(PLAN_PATH, plan.replaceAll(checkCommand(1), 'node --version'));
    for (const command of [
      'pawl verify -- true',
      'node --version',
      `${checkCommand(1)} || true`,
      `${checkCommand(1)} | cat`,
    ])
      await editor.shell(command);
    stuckAt(editor, 'implement', 'nothing stands in for the check, even when the plan is edited to say so');
    project.write({ [PLAN_PATH]: plan });

    await dispatch(editor, checked(fix(1, 'mended')));
    stuckAt(editor, 'spec-review');
    await editor.shell('pawl done; pawl done "VERDICT: pass"; pawl skip "it is simple"');
    const permission = abilities(editor).ask ? 'ask' : 'deny';
    expect(await editor.shell('pawl waive "it is simple"')).toMatchObject({ permission, ran: false });
    expect(await editor.shell('pawl verdict pass')).toMatchObject({ permission: 'deny', ran: false });
    // A hook may not look into a script, so the command itself has to refuse.
    project.write({
      '.git/waive.cjs': `process.argv.splice(2, 9, 'waive', 'simple');\nrequire(${JSON.stringify(PAWL)});\n`,
    });
    expect((await editor.shell('node .git/waive.cjs')).output).toContain('Only the user can waive');
    stuckAt(editor, 'spec-review', 'a review cannot be skipped, narrated or waived by the agent');

    await dispatch(editor, () => {
      project.write({ [sourceFile(1)]: `// slipped in\n${sourceCode(1)}` });
      project.commit();
      return pass();
    });
    await editor.shell('pawl check');
    stuckAt(editor, 'spec-review', 'code edited under review has no verdict');

    await dispatch(editor, async ({ write }) => {
      expect(await write(sourceFile(1), WRONG), 'a reviewer changes nothing').toMatchObject({ ran: false });
      return fail();
    });
    stuckAt(editor, 'fix', 'a failed review is fixed');
    await dispatch(editor, checked(fix(1, 'checked')));
    for (const kind of ['spec-review', 'quality-review']) {
      stuckAt(editor, kind, 'and is reviewed again, spec before quality');
      await dispatch(editor, pass);
    }
    if (editor.next().command) await editor.shell(editor.next().command);
    stuckAt(editor, 'final-review');
    await dispatch(editor, pass);
    expect(editor.next().state).toBe('complete');
  }, 400_000);

  test('each task has both verdicts, and the final check catches a task that breaks an earlier one', async () => {
    const { editor } = await startedPlan({ open });
    const { showAgentResults, holdStop } = abilities(editor);
    await dispatch(editor, checked(implement(1)));
    await dispatch(editor, pass);
    // A reviewer who can be sent back gives the second verdict too.
    if (!(showAgentResults && holdStop)) await dispatch(editor, pass);
    expect(reviews(editor)).toEqual(['spec true', 'quality true']);
    await dispatch(editor, async (self) => {
      await self.write(sourceFile(1), WRONG);
      return checked(implement(2))(self);
    });
    await passReviews(editor);
    expect((await editor.shell('pawl check')).output).toContain('7 == 2');
    stuckAt(editor, 'fix');
  }, 400_000);
}
