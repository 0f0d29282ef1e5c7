import { resolve } from 'node:path';
import { markOf } from '../../../core/checks/check-record';
import type { RunRecord } from '../../../core/ledger/schema';
import type { StepContext } from '../../../core/run/gate';
import { unique } from '../../../lib/list';
import { UsageError } from '../../../lib/problem';
import { oneLine } from '../../../lib/text/excerpt';
import { pathWithin } from '../../../lib/text/paths';
import { fields, git } from '../../../system/git/git';
import { realPath } from '../../../system/git/repo';
import { kindOf } from '../../checks/lines/covers';
import { jobsOf } from '../../checks/lines/jobs';
import { isTestFile } from '../../checks/runners/test-files';
import { among, scriptBehind } from '../frozen-paths';

/** The files whose changes a snapshot would show. */
const watchedFiles = ({ run, facts }: StepContext): string[] =>
  [...fields(git(run.root, ['ls-files', '-z'])), ...facts.snapshot().untracked].filter(
    (path) => !path.startsWith('.pawl/'),
  );

/** Freezing a path that matches nothing would protect nothing, so that is refused. */
export function freezable(context: StepContext, given: readonly string[]): string[] {
  const { run, facts } = context;
  if (given.length === 0) return [];
  const files = watchedFiles(context);
  return given.map((each) => {
    const path = [facts.cwd, run.root]
      .map((from) => pathWithin(run.root, realPath(resolve(from, each))))
      .find((inner) => inner && files.some(among([inner])));
    if (path) return path;
    throw new UsageError(
      `${oneLine(each)} names no file or folder that git sees inside ${run.root}. Check the path; if it is ignored or a check wrote it, \`git add -f\` it first.`,
    );
  });
}

export const freezeRecords = ({ step, facts }: StepContext, paths: readonly string[]): RunRecord[] =>
  paths.length > 0 ? [{ type: 'froze', step: step.key, paths: unique(paths), mark: markOf(facts.snapshot()) }] : [];

const JUDGES =
  /(^|[/._-])(tests?|specs?|checks?|verify|accept\w*|bench\w*|measure|perf|harness|compare|parity)([/._-]|$)/i;
const READS_ITS_SUBJECT = /^(e?grep|rg|test|\[|cat|wc|du|stat|jq|ls|tsc|eslint|biome|ruff|mypy)$/;

/** The test or script files that a command names: editing one would change what the command means. */
export function judgingFiles(context: StepContext, command: string): string[] {
  const { run, facts } = context;
  const line = `${command}\n${scriptBehind(context, command) ?? ''}`;
  const subjects = facts.commandsIn(line).flatMap(({ words }) => (READS_ITS_SUBJECT.test(words[0] ?? '') ? words : []));
  const files = new Set(watchedFiles(context));
  return line
    .split(/[\s'";&|()]+/)
    .filter((word) => !subjects.includes(word))
    .flatMap((word) => pathWithin(run.root, resolve(run.root, word)) ?? [])
    .filter((path) => files.has(path) && JUDGES.test(path));
}

/** A command that runs a suite rests on every test that is there now, named or not. */
export function testsBehind(context: StepContext, command: string): string[] {
  const { run, facts } = context;
  const jobs = jobsOf(command, run.root, facts);
  const typed = facts.commandsIn(command).map(({ words }) => words);
  const isSuite = typed.some((words) => kindOf(jobs, words) === 'test');
  return isSuite ? watchedFiles(context).filter(isTestFile) : [];
}
