import type { Mark, Repo } from '../../../core/run/code';
import type { Probes } from '../../../core/run/facts';
import { UsageError } from '../../../lib/problem';
import { fileAt } from '../../../system/git/export';
import { fields, git } from '../../../system/git/git';
import type { GatheredFacts } from '../../../system/workspace/gather-facts';
import { type Ignored, ignoredIn } from '../../checks/io/runners/ignored';
import { isTestFile } from '../../checks/runners/test-files';
import { type Edits, isSource, sortEdits, type Texts } from '../edits';
import { emptyDefinitions } from '../syntax';
import { filesNaming, ignoredSource, stemOf, testsNaming, testsOfOldBuild } from './outside-git';

export function repoOf(facts: GatheredFacts): Repo {
  const repo = facts.workRepo();
  if (!repo) throw new UsageError("The run's checkout is gone. `pawl status` says how to go on.");
  return repo;
}

export const ignoredOf = (facts: GatheredFacts): readonly Ignored[] =>
  facts.remember(`ignored ${repoOf(facts).root}`, () => ignoredIn(repoOf(facts)));

/** The files in an ignored entry that seem to be part of the work since a mark. */
export const sourceOfWork = (facts: GatheredFacts, from: Mark, entry: Ignored): string[] =>
  ignoredSource(repoOf(facts), entry, facts.probe.edits(from), Date.parse(facts.run()?.start.at ?? ''));

/** Whether other files name ignored source of this work. */
export function ignoredInUse(facts: GatheredFacts, from: Mark): boolean {
  const source = ignoredOf(facts).flatMap((entry) => sourceOfWork(facts, from, entry));
  return filesNaming(repoOf(facts), source.slice(0, 200).map(stemOf)).some(isSource);
}

function editsBetween(facts: GatheredFacts, from: Mark, to: Mark | undefined): Edits {
  const repo = repoOf(facts);
  const textOf: Texts = (path, side) => {
    const mark = side === 'before' ? from : path.endsWith('.rs') && to;
    return mark ? fileAt(repo, mark, path) : facts.read(path);
  };
  return sortEdits(facts.probe.change(from, to), textOf, (path) => {
    const users = filesNaming(repo, [stemOf(path)]).filter((each) => each !== path && isSource(each));
    return users.length > 0 && users.every(isTestFile);
  });
}

export const probes = (facts: GatheredFacts): Partial<Probes> => ({
  edits(from, to) {
    const key = `edits ${repoOf(facts).root} ${from.tree} ${(to ?? facts.snapshot()).tree}`;
    return facts.remember(key, () => editsBetween(facts, from, to));
  },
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
    if (!loose[0] || Object.keys(dirty).some((path) => changed.has(path) && !loose.includes(path))) return [];
    const committed = [...changed].filter((path) => !(path in dirty) && isSource(path));
    const texts = committed.slice(0, 500).map((path) => facts.read(path));
    const text = texts.join('\n');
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
