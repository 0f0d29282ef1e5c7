import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { orElse } from '../../../lib/problem';
import { pathWithin } from '../../../lib/text/paths';
import { isFile, MAX_DOCUMENT_BYTES, readText } from '../../../system/files';
import { tryGit } from '../../../system/git/git';
import { findRepo } from '../../../system/git/repo';

/** The files around a document, as the rules may ask about them. */
export interface Project {
  /** Paths start from the project's top, or from any folder between it and the document. */
  readonly has: (path: string) => boolean;
  readonly read: (path: string) => string | undefined;
  /** Which of these names the repository's code holds. Undefined outside git, or where the search takes too long. */
  readonly knows: (names: readonly string[]) => ReadonlySet<string> | undefined;
}

const SEARCH_MS = 3000;
const SOURCES = '*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.vue *.svelte *.html *.py *.pyi'.split(' ');

export function projectOf(root: string, document: string): Project {
  const bases = [root];
  for (let folder = dirname(resolve(root, document)); pathWithin(root, folder); folder = dirname(folder))
    bases.push(folder);
  bases.push(dirname(resolve(root, document)));
  const places = (path: string): string[] => bases.flatMap((base) => [resolve(base, path), join(base, path)]);
  return {
    has: (path) => places(path).some((each) => existsSync(each)),
    read(path) {
      const file = places(path).find(isFile);
      return file && statSync(file).size <= MAX_DOCUMENT_BYTES ? readText(file) : undefined;
    },
    knows(names) {
      if (!findRepo(root)) return undefined;
      const search = ['grep', '--untracked', '--no-color', '-IhowF', '-f', '-', '--', ...SOURCES];
      const config = ['grep.lineNumber=false', 'grep.column=false'];
      // If git is missing or slow, the rule says only what it can tell without the repository.
      const found = orElse(
        () => tryGit(root, search, { input: names.join('\n'), timeout: SEARCH_MS, config }),
        undefined,
      );
      return found && !found.error ? new Set(found.out.split('\n')) : undefined;
    },
  };
}
