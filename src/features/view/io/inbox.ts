import { join } from 'node:path';
import type { Repo } from '../../../core/run/code';
import { orElse } from '../../../lib/problem';
import { namesIn, readText } from '../../../system/files';
import { mainHome } from '../../../system/ledger/homes';
import type { Comment, Filed } from '../comments';

/** Beside the ledgers and not in one, so that a comment is kept when there is no run, or a damaged one. */
export const viewFolder = (repo: Repo): string => join(mainHome(repo), 'view');

const isComment = (value: Partial<Comment> | undefined): value is Comment =>
  [value?.about, value?.quote, value?.text].every((field) => typeof field === 'string');

/** Oldest first. */
export const commentsIn = (repo: Repo): Filed[] =>
  namesIn(viewFolder(repo)).flatMap((name) => {
    const file = join(viewFolder(repo), name);
    const comment = name.endsWith('.json') ? orElse(() => JSON.parse(readText(file) ?? ''), undefined) : undefined;
    return isComment(comment) ? [{ file, comment }] : [];
  });
