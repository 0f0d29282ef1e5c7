import { existsSync, lstatSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { isSameTest } from '../../../core/checks/results';
import type { Mark, Repo } from '../../../core/run/code';
import { looksSecret } from '../../../lib/secrets/looks-secret';
import { fewOf } from '../../../lib/text/excerpt';
import { readText } from '../../../system/files';
import { runProgram } from '../../../system/process/run';
import { type Copy, type CopyOptions, withCopy } from '../../checks/io/runners/copy';
import type { Ignored } from '../../checks/io/runners/ignored';
import type { Only, TestRun } from '../../checks/runners/results';
import type { TestCommand } from '../gates';
import { type Build, buildOf } from './outside-git';

/** The code with some files as they were at another mark. `mend` then rewrites any of them. */
export interface Variant {
  readonly mark: Mark;
  readonly paths: readonly string[];
  readonly mend: (path: string, text: string | undefined) => string | undefined;
}

export interface TrialOptions extends Pick<CopyOptions, 'env' | 'notCode' | 'isPart'> {
  readonly ignored: readonly Ignored[];
  /** The ignored source files that the copy should manage without. */
  readonly sourceIn: (entry: Ignored) => readonly string[];
  /** The ids of tests that fail in the checkout too. */
  readonly failing: readonly string[];
  readonly limitMs: number;
}

export interface Control {
  readonly run: TestRun;
  /** Everything passed that passes in the checkout. */
  readonly isSound: boolean;
  /** Why it passes only with what git does not hold. */
  readonly notHeld?: string;
}

export interface Trial {
  /** Runs the code as it is, with as little from outside git as will do. */
  control(check: TestCommand, only: Only | undefined): Promise<Control>;
  run(check: TestCommand, only: Only | undefined, variant: Variant, limitMs?: number): Promise<TestRun>;
  /** The copy has the checkout's built output, which it cannot make again. */
  usesOldBuild(): boolean;
}

function rewrite({ root }: Copy, { paths, mend }: Variant): void {
  for (const path of paths) {
    const file = join(root, path);
    const stat = lstatSync(file, { throwIfNoEntry: false });
    const before = stat?.isFile() ? readText(file) : undefined;
    const after = stat && !stat.isFile() ? undefined : mend(path, before);
    if (after === undefined || after === before) continue;
    let there = dirname(file);
    while (!existsSync(there)) there = dirname(there);
    // A link could lead back to the user's files.
    if (!(realpathSync(there) + sep).startsWith(root + sep)) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, after);
  }
}

/** Gives `use` a way to run tests on the code at a mark and on variants of it, all within one time limit. */
export function withTrial<Result>(
  repo: Repo,
  mark: Mark,
  options: TrialOptions,
  use: (trial: Trial) => Promise<Result>,
): Promise<Result> {
  const { ignored, sourceIn, failing, limitMs } = options;
  const end = Date.now() + limitMs;
  const left = (most = limitMs): number => Math.max(1, Math.min(most, end - Date.now()));
  const builds = [
    ...new Map(
      ignored.flatMap((entry) => buildOf(repo, entry) ?? []).map((build) => [JSON.stringify(build), build]),
    ).values(),
  ];
  const withheld = ignored.filter(
    (entry) => entry.kind === 'built' || (entry.files[0] && buildOf(repo, entry)) || sourceIn(entry)[0],
  );
  let stage: 'clean' | 'rebuilt' | 'everything' = 'clean';
  const takes = (entry: Ignored): boolean => stage === 'everything' || !withheld.includes(entry);

  return withCopy(repo, mark, { ...options, takes }, (copy) => {
    let isFresh = true;
    let unbuilt: Build | undefined;
    async function run(
      { command, dir }: TestCommand,
      only: Only | undefined,
      variant?: Variant,
      most?: number,
    ): Promise<TestRun> {
      if (variant || !isFresh) copy.reset(mark, variant);
      isFresh = false;
      if (variant) rewrite(copy, variant);
      for (const build of stage === 'rebuilt' ? builds : []) {
        const ran = await runProgram(build.command, {
          cwd: join(copy.root, build.dir),
          root: copy.root,
          env: copy.env,
          timeoutMs: left(),
        });
        if (ran.exit !== 0 && !variant) unbuilt = build;
      }
      return copy.runTests({ command, dir, only, timeoutMs: left(most) });
    }
    const judged = (ran: TestRun): Control => {
      const failed = ran.tests.filter(({ status }) => status === 'failed');
      const isExpected =
        failed.length > 0 &&
        failed.every(({ id }) => failing.some((name) => id.endsWith(name) || isSameTest(id, name)));
      // A part of the suite may miss a threshold that is set for the whole.
      const isPart = ran.narrowed && ran.counts.failed === 0 && ran.counts.passed > 0;
      return {
        run: ran,
        isSound: /^(passed|no-tests)$/.test(ran.outcome) || (ran.outcome === 'failed' && (isExpected || isPart)),
      };
    };
    async function control(check: TestCommand, only: Only | undefined): Promise<Control> {
      const began = stage;
      const first = judged(await run(check, only));
      if (first.isSound || first.run.outcome === 'timed-out' || stage === 'everything' || options.isPart) return first;
      let rebuilt = first;
      if (builds[0] && stage === 'clean') {
        stage = 'rebuilt';
        rebuilt = judged(await run(check, only));
        if (rebuilt.isSound) return rebuilt;
      }
      stage = 'everything';
      const last = withheld[0] && judged(await run(check, only));
      if (!last?.isSound) {
        stage = began;
        return first;
      }
      const failed =
        fewOf(rebuilt.run.tests.flatMap(({ id, status }) => (status === 'failed' ? id : []))) || 'The tests';
      const source = withheld.flatMap((entry) => (unbuilt && buildOf(repo, entry) ? [] : sourceIn(entry)));
      const stale = unbuilt ? [] : withheld.flatMap((entry) => (buildOf(repo, entry) ? entry.path : []));
      const way = source.some((path) => looksSecret(path))
        ? 'Give the code a default, or have the tests set what they need.'
        : 'Change .gitignore, or `git add -f` what belongs to the project.';
      const notHeld = stale[0]
        ? `The tests pass only with the old or hand-made files in ${fewOf([...stale, ...source])}. ${failed} failed after \`${builds[0]?.command}\` in a clean copy. Build again, and mend what fails.`
        : source[0] && `The tests pass only with ${fewOf(source)}, which git ignores. ${way}`;
      return { ...last, ...(notHeld && { notHeld }) };
    }
    return use({
      control,
      run,
      usesOldBuild: () => stage === 'everything' && withheld.some(({ kind }) => kind === 'built'),
    });
  });
}
