import { resolve } from 'node:path';
import { fields, git } from '../git/git';
import { pathWithin, realPath } from '../git/repo';
import type { RunRecord } from '../ledger/schema';
import { UsageError } from '../problem/errors';
import { markOf } from '../run/check-record';
import type { StepContext } from '../run/gate';
import { oneLine } from '../text/excerpt';
import { among } from './frozen-paths';

/** The files whose changes a snapshot would show. */
export const watchedFiles = ({ run, facts }: StepContext): string[] =>
  [...fields(git(run.root, ['ls-files', '-z'])), ...facts.snapshot().untracked].filter(
    (path) => !path.startsWith('.pawl/'),
  );

/** Freezing a path that matches nothing would protect nothing, so that is refused. */
export function freezeRecords(context: StepContext, given: readonly string[]): RunRecord[] {
  const { run, step, facts } = context;
  if (given.length === 0) return [];
  const files = watchedFiles(context);
  const paths = given.map((each) => {
    const path = [facts.cwd, run.root]
      .map((from) => pathWithin(run.root, realPath(resolve(from, each))))
      .find((inner) => inner && files.some(among([inner])));
    if (path) return path;
    throw new UsageError(
      `${oneLine(each)} names no file or folder that git sees inside ${run.root}. Check the path; if it is ignored or a check wrote it, \`git add -f\` it first.`,
    );
  });
  return [{ type: 'froze', step: step.key, paths: [...new Set(paths)], mark: markOf(facts.snapshot()) }];
}
