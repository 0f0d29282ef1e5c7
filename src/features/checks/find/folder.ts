import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import { orElse } from '../../../lib/problem';

/** A repository as finding reads it. Paths start at the git root, which is `.`, and use `/`. */
export interface ProjectFiles {
  read(path: string): string | undefined;
  /** The names in a folder, those of folders with a `/` at the end. None if there is no such folder. */
  list(path: string): readonly string[];
  onPath(program: string): boolean;
}

/** What lies in these is another's code, output or a sample, never the project. */
const ASIDE =
  /(^|\/)(\.[^/.][^/]*|node_modules|vendor|third[_-]?party|deps|venv|target|dist|_?build|docs?|website|(example|sample|demo)s?([_-][^/]*)?|extern(al)?|subprojects|templates?|bench(es|marks?)?|_*fixtures?_*|testdata)(\/|$)/i;

const MOST_FOLDERS = 250;

/** Remembers each answer. An answer about an object lasts as long as the object. */
export function remembered<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const [byName, byObject] = [new Map<Key, Value>(), new WeakMap<object, Value>()];
  return (key) => {
    const known = (typeof key === 'object' ? byObject : byName) as Map<Key, Value>;
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

/** One folder of the repository. Nothing is read until it is asked for, or twice. */
export interface Folder {
  readonly dir: string;
  at(path: string): Folder;
  path(name: string): string;
  names(): readonly string[];
  /** The first of these that exists. */
  has(...paths: string[]): string | undefined;
  find(name: RegExp): string | undefined;
  /** Empty for a file that is absent. */
  text(path: string): string;
  json(path: string): Readonly<Record<string, unknown>>;
  /** This folder, then each one above it. */
  upward(): Folder[];
  /** Its folders, but for those set aside and other repositories. */
  children(): Folder[];
  /** How many files below it have such a name, as far as a short walk shows. */
  count(name: RegExp): number;
  onPath(program: string): boolean;
}

export const fieldsOf = (value: unknown): Readonly<Record<string, unknown>> =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};

/** The parser that takes comments and half-written files is loaded only when it is needed. */
const readJson = (text: string): unknown => orElse(() => JSON.parse(text), undefined) ?? parse(text);

/** What is asked of a folder's names. A large folder comes as the same list until it changes, so it is searched once. */
const listing = remembered((given: readonly string[]) => {
  const names = given.toSorted();
  return {
    names,
    bare: new Set(names.map((name) => name.replace(/\/$/, ''))),
    first: remembered((pattern: RegExp) => names.find((name) => pattern.test(name))),
  };
});

export function rootFolder(files: ProjectFiles): Folder {
  const text = remembered((path: string) => (files.read(path) ?? '').replace(/^\ufeff/, '').replace(/\r\n?/g, '\n'));
  const json = remembered((path: string) => fieldsOf(readJson(text(path))));
  const list = remembered((dir: string) => listing(/^(\.\.|\/)/.test(dir) ? [] : files.list(dir)));
  const open = remembered((dir: string): Folder => {
    const path = (name: string): string => posix.join(dir, name).replace(/\/$/, '');
    const exists = (name: string): boolean => list(posix.dirname(path(name))).bare.has(posix.basename(name));
    return {
      dir,
      path,
      at: (name) => open(path(name)),
      names: () => list(dir).names,
      has: (...names) => names.find(exists),
      find: (name) => list(dir).first(name),
      text: (name) => (exists(name) ? text(path(name)) : ''),
      json: (name) => (exists(name) ? json(path(name)) : {}),
      upward: () => [open(dir), ...(posix.dirname(dir) === dir ? [] : open(posix.dirname(dir)).upward())],
      children: () =>
        list(dir)
          .names.flatMap((name) => (name.endsWith('/') && !ASIDE.test(name) ? open(path(name)) : []))
          .filter((each) => !each.has('.git')),
      count(name) {
        const seen = [open(dir)];
        for (const each of seen) if (seen.length < MOST_FOLDERS) seen.push(...each.children());
        return seen.flatMap((each) => each.names()).filter((each) => name.test(each)).length;
      },
      onPath: remembered((program: string) => files.onPath(program)),
    };
  });
  return open('.');
}
