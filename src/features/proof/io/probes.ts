import type { Mark, Repo } from '../../../core/run/code';
import type { Probes } from '../../../core/run/facts';
import { UsageError } from '../../../lib/problem/errors';
import { fileAt } from '../../../system/git/export';
import { fields, git } from '../../../system/git/git';
import type { GatheredFacts } from '../../../system/workspace/gather-facts';
import { type Ignored, ignoredIn } from '../../checks/io/runners/ignored';
import { isTestFile } from '../../checks/runners/test-files';
import { isSource, sortEdits } from '../edits';
import { emptyDefinitions } from '../syntax';
import { filesNaming, ignoredSource, stemOf, testsNaming, testsOfOldBuild } from './outside-git';

export function repoOf(facts: GatheredFacts): Repo {
  const repo = facts.workRepo();
  if (!repo) throw new UsageError("The run's checkout is gone. `pawl status` says how to go on.");
  return repo;
}

export const ignoredOf = (facts: GatheredFacts): readonly Ignored[] =>
  facts.remember(`ignored ${repoOf(facts).root}`, () => ignoredIn(repoOf(facts)));

export const startOf = (facts: GatheredFacts): number => Date.parse(facts.run()?.start.at ?? '');

/** Ignored source of this work that other files name. */
export function ignoredInUse(facts: GatheredFacts, from: Mark): boolean {
  const repo = repoOf(facts);
  const source = ignoredOf(facts).flatMap((entry) =>
    ignoredSource(repo, entry, facts.probe.edits(from), startOf(facts)),
  );
  return filesNaming(repo, source.slice(0, 200).map(stemOf)).some(isSource);
}

export const probes = (facts: GatheredFacts): Partial<Probes> => ({
  edits: (from, to) =>
    facts.remember(`edits ${repoOf(facts).root} ${from.tree} ${(to ?? facts.snapshot()).tree}`, () =>
      sortEdits(
        facts.probe.change(from, to),
        (path, side) => {
          const mark = side === 'before' ? from : path.endsWith('.rs') && to;
          return mark ? fileAt(repoOf(facts), mark, path) : facts.read(path);
        },
        (path) => {
          const users = filesNaming(repoOf(facts), [stemOf(path)]).filter((each) => each !== path && isSource(each));
          return users.length > 0 && users.every(isTestFile);
        },
      ),
    ),
  usesNewNames(from) {
    const { tests, product } = facts.probe.edits(from);
    const words = new Set(tests.flatMap(({ added }) => added.flatMap((line) => line.split(/\W+/))));
    return product.some(({ path, created, added, removed }) => {
      const names = emptyDefinitions(path, removed.join('\n'), added.join('\n')).map(({ name }) => name);
      return [...names, ...(created ? stemOf(path).split(/\W/) : [])].some((name) => words.has(name));
    });
  },
  mayRestOnIgnored: (from, anyBuild) =>
    ignoredInUse(facts, from) ||
    testsOfOldBuild(repoOf(facts), ignoredOf(facts), facts.probe.edits(from), anyBuild).length > 0,
  testsNaming: (words) => testsNaming(repoOf(facts), words),
  hadTests: ({ head }) =>
    !!head && fields(git(repoOf(facts).root, ['ls-tree', '-rz', '--name-only', head])).some(isTestFile),
  leftOut(from) {
    const { head, dirty, untracked } = facts.snapshot();
    if (head === from.head || untracked.length === 0) return [];
    const changed = new Set(facts.changedSince(from));
    const loose = untracked.filter((path) => changed.has(path));
    // While tracked files still wait for a commit, the work is simply not committed yet.
    const isCommitted = (path: string): boolean => !(path in dirty);
    const committed = [...changed].filter((path) => isCommitted(path) && isSource(path));
    if (!loose[0] || Object.keys(dirty).some((path) => changed.has(path) && !loose.includes(path))) return [];
    const text = committed
      .slice(0, 500)
      .map((path) => facts.read(path) ?? '')
      .join('\n');
    const words = new Set(text.match(/[\w-]+/g));
    const hasFix = committed.some((path) => !isTestFile(path));
    // In a language without imports between files, any source file of the package may be needed.
    const isNeeded = (path: string): boolean =>
      isSource(path)
        ? words.has(stemOf(path)) || (hasFix && (isTestFile(path) || /\.(go|java|kt|cs|swift)$/.test(path)))
        : text.includes(path.replace(/.*\//, ''));
    return loose.filter(isNeeded);
  },
});
