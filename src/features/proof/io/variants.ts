import type { Mark, Repo } from '../../../core/run/code';
import type { Only } from '../../checks/runners/results';
import { type Edit, type Edits, isSource, pathsOf } from '../edits';
import { DECLARES_TEST, emptyDefinitions, rustParts } from '../syntax';
import { stemOf, testsNaming } from './outside-git';
import type { Variant } from './trial';

export type Read = (path: string) => string | undefined;

/** A command line has room for only so many. */
const MOST_FILES = 300;

const joined = (code: string | undefined, tests: string | undefined): string =>
  `${rustParts(code).code}\n${rustParts(tests).tests}\n`;

export function withoutChange(mark: Mark, { product }: Edits, read: Read, addsNames: boolean): Variant {
  const shared = new Set(product.flatMap(({ path, shared }) => (shared ? path : [])));
  return {
    mark,
    paths: pathsOf(product),
    mend(path, before) {
      if (shared.has(path)) return joined(before, read(path));
      if (!addsNames) return before;
      const empty = emptyDefinitions(path, before, read(path)).map(({ text }) => text);
      return empty[0] || path.endsWith('__init__.py') ? [before ?? '', ...empty, ''].join('\n') : before;
    },
  };
}

export function withEarlierTests(mark: Mark, { tests }: Edits, read: Read): Variant {
  const shared = new Set(pathsOf(tests.filter((edit) => edit.shared)));
  const mend: Variant['mend'] = (path, before) =>
    shared.has(path) ? read(path) && joined(read(path), before) : before;
  return { mark, paths: pathsOf(tests), mend };
}

/** The test files to run for these edits: themselves, or those that use a helper or sample. Undefined for all. */
function testsFor(repo: Repo, edits: readonly Edit[], read: Read): string[] | undefined {
  const holdsTests = ({ path, removed }: Edit): boolean =>
    isSource(path) && DECLARES_TEST.test(`${read(path) ?? ''}\n${removed.join('\n')}`);
  const own = edits.filter(holdsTests);
  const support = edits.filter((edit) => !holdsTests(edit) && !(edit.created && own[0]));
  const users = testsNaming(
    repo,
    support
      .slice(0, MOST_FILES)
      .flatMap(({ path }) => [stemOf(path), ...(isSource(path) ? [] : path.split('/').slice(-2, -1))]),
  );
  return own[0] || users[0]
    ? [...new Set([...pathsOf(own), ...users, ...pathsOf(support.filter(({ path }) => isSource(path)))])]
    : undefined;
}

/** What to run for all of these groups of edits, beside the files in `also`. Undefined for the whole suite. */
export function selection(
  repo: Repo,
  groups: readonly (readonly Edit[])[],
  also: readonly string[],
  read: Read,
): Only | undefined {
  const lists = groups.filter((edits) => edits[0]).map((edits) => testsFor(repo, edits, read));
  const files = [...new Set([...lists.flatMap((list) => list ?? []), ...also])];
  return files[0] && files.length <= MOST_FILES && !lists.includes(undefined) ? { files } : undefined;
}
