import { implementersOf } from '../../../core/agents/rounds';
import type { Mark } from '../../../core/run/code';
import { entriesOf, type Run } from '../../../core/run/fold';
import type { StepContext } from '../../../core/run/gate';
import { looksSecret } from '../../../lib/file-kinds';
import { fewOf, oneLine } from '../../../lib/text/excerpt';
import { askGit, literal, tryGit } from '../../../system/git/git';
import { runProgram } from '../../../system/process/run';
import type { Workspace } from '../../../system/workspace/workspace';
import { uncommittedWork } from '../../changes/users-edits';
import { type Driver, Stop } from './driver';

/** No implementer was at work since `mark`, so what has changed is the user's, unless the run works on that file. */
export function noteUsersEdits(workspace: Workspace, mark: Mark): void {
  const facts = workspace.facts();
  const [run, changed] = [facts.run(), facts.changedSince(mark)];
  if (!run || changed.length === 0) return;
  const usersOwn = new Set(usersFiles(run));
  const runs = new Set([
    ...facts.probe.change(run.start.base, mark).files.flatMap(({ path }) => (usersOwn.has(path) ? [] : [path])),
    ...run.steps.flatMap(({ files = [] }) => files),
    ...facts.sessionLog('edited').map(({ path }) => path),
  ]);
  const files = Object.entries(facts.snapshot().dirty).filter(([path]) => changed.includes(path) && !runs.has(path));
  if (files.length > 0) workspace.record([{ type: 'user-saved', files: Object.fromEntries(files) }]);
}

const usersFiles = (run: Run): string[] =>
  [run.start.base.dirty, ...entriesOf(run, 'user-saved').map(({ files }) => files)].flatMap(Object.keys);

/** Commits the run's own files and no others, staged or not. Returns git's words if it or a hook refuses. */
export async function commitWork({ runtime, signal }: Driver, context: StepContext): Promise<string> {
  const { run, step, facts } = context;
  const { root, start } = run;
  const paths = uncommittedWork(run, facts);
  if (paths.length === 0) return '';
  const usersOwn = usersFiles(run);
  const neverCommitted = (path: string): boolean =>
    !askGit(root, 'log', '-1', '--format=%h', `${start.base.head}..HEAD`, '--', literal(path));
  const mixed = paths.filter((path) => usersOwn.includes(path) && neverCommitted(path));
  const remedy = `and Pawl commits none of your work. Commit what belongs to ${step.id} yourself.`;
  if (mixed[0])
    throw new Stop('decision', `Your uncommitted edits to ${fewOf(mixed)} have been changed since, ${remedy}`);
  const added = paths.filter((path) => facts.snapshot().untracked.includes(path));
  const secret = added.filter((path) => looksSecret(path));
  if (secret.length > 0)
    throw new Stop('decision', `${fewOf(secret)} looks secret. Have git ignore it, or commit it yourself.`);
  const fromInput = ['--pathspec-from-file=-', '--pathspec-file-nul'];
  const listed = (some: readonly string[]): string => some.map(literal).join('\0');
  const staged = added.length > 0 ? tryGit(root, ['add', ...fromInput], { input: listed(added) }) : undefined;
  if (staged && !staged.ok) throw new Stop('decision', `git could not add the work: ${staged.error}`);
  const title = oneLine(step.tasks ? step.title : start.goal || step.title, 72);
  const again = facts.probe.commitsSince(start.base).some((line) => line.includes(title));
  const { report } = implementersOf(context).at(-1) ?? {};
  const given = report?.text.match(/^[*`]*COMMIT:[*`]* +(\S.*?)`?\s*$/m)?.[1];
  const subject = given ?? (again || step.kind === 'check' ? `Fix: ${title}` : title);
  const { exit, output } = await runProgram(['git', 'commit', '--only', '--message', subject, ...fromInput], {
    ...{ cwd: root, env: runtime.env, input: listed(paths), signal, keepChars: 4000 },
    timeoutMs: facts.settings().checkMinutes * 60_000,
  });
  if (exit === 128) throw new Stop('agent', `git cannot commit here: ${output.trim()}`);
  return exit === 0 ? '' : output.trim() || `git commit ended with exit ${exit}.`;
}
