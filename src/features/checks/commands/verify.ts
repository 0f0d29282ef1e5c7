import { checkRecords, outputTail } from '../../../core/checks/check-record';
import { isCheckKey, isNamedCheck } from '../../../core/checks/required';
import { projectTest } from '../../../core/checks/test-command';
import { activeRun } from '../../../core/run/facts';
import { UsageError } from '../../../lib/problem/errors';
import { shellWord } from '../../../lib/text/quote';
import type { Command } from '../../../system/cli/command';
import { stepOutcome } from '../../../system/cli/run-access';
import { runCheck } from '../../../system/run-check';
import { failureAdvice } from '../../task-plans/failure-advice';
import { measure } from '../../unattended/commands/measure';
import { harnessOf } from '../../unattended/metric';

export const verify: Command = {
  name: 'verify',
  effect: 'runs',
  printsStep: true,
  usage: '-- CMD…',
  summary:
    'Run a check, pass its output and exit code through, and record it. A single argument is a shell line, run with pipefail. The harness of `pawl metric` is run several times and judged.',
  async run(call) {
    const { args, flag, runtime, workspace } = call;
    const facts = workspace.facts();
    const { repo, cwd } = facts;
    const run = activeRun(facts);
    const harness = run && harnessOf(run);
    if (args.length === 0 && harness) return measure(call, harness);
    if (args.length === 0) throw new UsageError('Name the check: `pawl verify -- npm test`.');
    const line =
      args.length === 1
        ? (args[0] ?? '')
        : args
            .map((arg, n) =>
              n === 0 && /^\w+=/.test(arg)
                ? arg.replace(/=(.*)/s, (_, value) => `=${shellWord(value)}`)
                : shellWord(arg),
            )
            .join(' ');
    if (run) workspace.settle();
    const stepBefore = run && workspace.facts().position()?.current?.step.id;
    const read = repo && facts.checkLine(line, cwd, repo.root);
    if (harness && read?.key === harness.key && repo?.root === run.root) return measure(call, harness);
    const projectKey = repo && (run ? run.start.test : projectTest(facts, repo.root))?.check.key;
    // Only a known check's new files are by-products. Any other command may be writing code.
    const known =
      read &&
      (isNamedCheck(read.key, run, projectKey) ||
        (read.plain && !read.preceded && read.parts.every((part) => isCheckKey(part, run, projectKey))));
    const before = repo && known ? facts.snapshot(repo) : undefined;
    const echo = (text: string, stream: 'out' | 'err'): void => runtime[flag('json') ? 'err' : stream](text);
    const { exit, output } = await runCheck(line, { cwd, env: runtime.env, root: repo?.root ?? cwd, echo });
    const json = { check: line, exit, tail: outputTail(output) };
    if (!repo || !read) return { code: exit, json, text: '' };

    workspace.refresh();
    const records = checkRecords(workspace.facts(), {
      repo,
      keys: [read.key, ...(known && exit === 0 && !read.preceded ? read.parts : [])],
      typed: exit !== 0 && cwd === repo.root ? line : undefined,
      exit,
      output,
      before,
    });
    workspace.record(records.run);
    workspace.recordInSession(records.session);
    if (!run) return { code: exit, json, text: '' };
    const advice = failureAdvice({ command: line, exit, output }, workspace.facts());
    workspace.record(advice?.run ?? []);
    const elsewhere = records.run.length === 0 ? [`Not recorded for the run, whose checkout is ${run.root}.`] : [];
    const outcome = stepOutcome(workspace, {
      lead: [...elsewhere, ...(advice?.context ? [advice.context] : [])],
      sameStep: stepBefore ?? '',
    });
    // Standard output is the check's own.
    if (!flag('json')) runtime.err(`${facts.host.localise(outcome.text)}\n`);
    return { code: exit, json: { ...outcome.json, ...json }, text: '' };
  },
};
