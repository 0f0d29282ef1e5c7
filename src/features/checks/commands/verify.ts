import { type Finding, outputTail } from '../../../core/checks/check-record';
import { folderIn } from '../../../core/checks/project-checks';
import type { RunRecord } from '../../../core/ledger/schema';
import type { Repo } from '../../../core/run/code';
import { activeRun, type Facts } from '../../../core/run/facts';
import { unique } from '../../../lib/list';
import { UsageError } from '../../../lib/problem';
import { shellWord } from '../../../lib/text/quote';
import type { Call, Command, Outcome } from '../../../system/cli/command';
import { stepOutcome } from '../../../system/cli/run-access';
import { type Ran, runProgram } from '../../../system/process/run';
import { recordFindings } from '../io/run-checks';
import { knownChecks } from '../known-checks';
import { kindOf } from '../lines/covers';
import { jobsOf } from '../lines/jobs';
import { findingOf } from '../outcome';
import { checksInLine, findingsOf } from '../own-commands';

declare module '../../../system/feature' {
  interface Feature {
    /** Takes over `pawl verify` of a command that is its own, or of no command. */
    readonly verifies?: (call: Call, key: string | undefined) => Promise<Outcome> | undefined;
    /** What it records and advises once Pawl has run a command of the run's. */
    readonly afterCommand?: (
      result: { command: string; exit: number; output: string },
      facts: Facts,
    ) => { run?: readonly RunRecord[]; context?: string } | undefined;
  }
}

function lineOf([first = '', ...rest]: readonly string[]): string {
  if (rest.length === 0) return first;
  const [, variable = '', value = first] = first.match(/^(\w+=)(.*)/s) ?? [];
  return [variable + shellWord(value), ...rest.map(shellWord)].join(' ');
}

/** The checks in the line, and the line itself where none of them is all of it. */
function findingsFor(line: string, key: string, ran: Ran, repo: Repo, facts: Facts): Finding[] {
  const read = checksInLine(line, facts.cwd, facts);
  const own = read && !read.thenChanged ? findingsOf(read, { ...ran, pipefail: true }, facts).findings : [];
  const [only] = own;
  if (only && own.length === 1 && only.exit === ran.exit) return [{ ...only, keys: unique([...only.keys, key]) }];
  const folder = folderIn(repo, facts.cwd);
  const command = folder === '.' ? line : `cd ${shellWord(folder)} && ${line}`;
  const kind = kindOf(jobsOf(line, facts.cwd, facts));
  return [...own, { name: command, kind, command, keys: [key], ...findingOf(ran.exit, ran.output, kind !== 'search') }];
}

export const verify: Command = {
  name: 'verify',
  effect: 'runs',
  printsStep: true,
  usage: '-- CMD…',
  summary:
    'Run a command as a check, pass its output and exit code through, and record it. A single argument is a shell line, run with pipefail. The harness of `pawl metric` is run several times and judged.',
  async run(call) {
    const { args, flag, runtime, workspace } = call;
    const facts = workspace.facts();
    const { repo, cwd } = facts;
    const { features } = workspace.place.registry;
    const [run, line] = [activeRun(facts), lineOf(args)];
    const key = repo && line ? facts.checkLine(line, cwd, repo.root).key : undefined;
    if (run) workspace.settle();
    for (const { verifies } of line && repo?.root !== run?.root ? [] : features) {
      const taken = verifies?.(call, key);
      if (taken) return taken;
    }
    if (!line)
      throw new UsageError("Name the command: `pawl verify -- npm test`. `pawl check` runs the project's checks.");
    const stepBefore = run && workspace.facts().position()?.current?.step.id;
    // Only a known check's new files are by-products. Any other command may be writing code.
    const read = repo && checksInLine(line, cwd, facts);
    const known =
      (read && !read.changedFirst && !read.thenChanged) ||
      (repo && knownChecks(repo, cwd, facts, false).some((each) => each.key === key));
    const before = repo && known ? facts.snapshot(repo) : undefined;
    const echo = (text: string, stream: 'out' | 'err'): void => runtime[flag('json') ? 'err' : stream](text);
    const timeoutMs = facts.settings().checkMinutes * 60_000;
    const root = repo?.root ?? cwd;
    const ran = await runProgram(line, { cwd, root, env: runtime.env, echo, timeoutMs, keepChars: 200_000 });
    const { exit, output, ended } = ran;
    if (ended === 'timed-out')
      runtime.err('Pawl stopped it at the time limit, which the setting checkMinutes raises.\n');
    const json = { check: line, exit, tail: outputTail(output) };
    if (!repo || key === undefined) return { code: exit, json, text: '' };

    workspace.refresh();
    recordFindings(workspace, { repo, before, findings: findingsFor(line, key, ran, repo, workspace.facts()) });
    if (!run) return { code: exit, json, text: '' };
    const advice = features.flatMap(
      ({ afterCommand }) => afterCommand?.({ command: line, exit, output }, workspace.facts()) ?? [],
    );
    workspace.record(advice.flatMap((each) => each.run ?? []));
    const elsewhere = run.root === repo.root ? [] : [`Not recorded for the run, whose checkout is ${run.root}.`];
    const lead = [...elsewhere, ...advice.flatMap(({ context }) => context ?? [])];
    const outcome = stepOutcome(workspace, { lead, sameStep: stepBefore ?? '' });
    // Standard output is the check's own.
    if (!flag('json')) runtime.err(`${facts.host.localise(outcome.text)}\n`);
    return { code: exit, json: { ...outcome.json, ...json }, text: '' };
  },
};
