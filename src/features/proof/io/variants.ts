import { posix } from 'node:path';
import type { Mark, Repo } from '../../../core/run/code';
import { unique } from '../../../lib/list';
import type { NotCode } from '../../../system/git/status';
import { partOf } from '../../checks/io/runners/copy';
import { type Edit, type Edits, isSource, pathsOf } from '../edits';
import { DECLARES_TEST, emptyDefinitions, rustParts } from '../syntax';
import { stemOf, testsNaming } from './outside-git';
import type { Variant } from './trial';

type Read = (path: string) => string | undefined;

/** A command line has room for only so many. */
const MOST_FILES = 300;
const MOST_NEARBY = 1000;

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
  const namesOf = ({ path }: Edit): string[] => [
    stemOf(path),
    ...(isSource(path) ? [] : path.split('/').slice(-2, -1)),
  ];
  const users = testsNaming(repo, support.slice(0, MOST_FILES).flatMap(namesOf));
  return own[0] || users[0]
    ? [...pathsOf(own), ...users, ...pathsOf(support.filter(({ path }) => isSource(path)))]
    : undefined;
}

/** What to run for all of these groups of edits, beside the files in `also`. Undefined for the whole suite. */
export function selection(repo: Repo, groups: (readonly Edit[])[], also: string[], read: Read): string[] | undefined {
  const lists = groups.filter((edits) => edits[0]).map((edits) => testsFor(repo, edits, read));
  const files = unique([...lists.flatMap((list) => list ?? []), ...also]);
  return files[0] && files.length <= MOST_FILES && !lists.includes(undefined) ? files : undefined;
}

/** The code at a mark cut down to `paths` and as many of the smallest folders beside them as are quick to write. */
export function nearby(repo: Repo, mark: Mark, notCode: NotCode, paths: readonly string[]): Mark {
  const wanted = new Set(paths);
  const above = new Set(['']);
  for (const path of paths)
    for (let dir = posix.dirname(path); dir !== '.'; dir = posix.dirname(dir)) above.add(`${dir}/`);
  const rank = ([key, entries]: [string, string[]]): number => (key === '/' ? -1 : above.has(key) ? 0 : entries.length);
  return partOf(repo, mark, notCode, [], (all) => {
    const groups = new Map<string, string[]>();
    for (const entry of all) {
      const path = entry.slice(entry.indexOf('\t') + 1);
      let end = 0;
      while (above.has(path.slice(0, end)) && path.includes('/', end)) end = path.indexOf('/', end) + 1;
      const key = wanted.has(path) ? '/' : path.slice(0, end);
      if (!groups.get(key)?.push(entry)) groups.set(key, [entry]);
    }
    const kept: string[] = [];
    for (const [key, entries] of [...groups].sort((a, b) => rank(a) - rank(b)))
      if (key === '/' || kept.length + entries.length <= MOST_NEARBY) kept.push(...entries);
    return kept;
  });
}
