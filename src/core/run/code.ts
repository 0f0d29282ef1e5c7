export interface Repo {
  /** The top of this checkout. */
  readonly root: string;
  /** The main checkout, which differs from `root` in a linked worktree but not in a submodule. */
  readonly main: string;
  readonly gitDir: string;
  readonly commonDir: string;
}

/** The code at one moment. Its content is kept, so it can be compared with another or written out later. */
export interface Mark {
  /** Empty in a repository with no commits. */
  readonly head: string;
  /** Depends on content alone, so it survives a commit. */
  readonly tree: string;
  /** The object id of each path that differs from `head`; empty for a deleted one. */
  readonly dirty: Readonly<Record<string, string>>;
  /** The session log leaves out a long `dirty`, since the kept tree says the same. */
  readonly abridged?: boolean;
}

export interface Snapshot extends Mark {
  /** The paths in `dirty` that `git commit -a` would leave out. */
  readonly untracked: readonly string[];
  /** For a nested repository in `dirty` that needs no commit out here: what is uncommitted in there. */
  readonly inside: Readonly<Record<string, readonly string[]>>;
  /** Untracked folders (`venv/`) and kinds of file (`*.csv`) with too many files to look at. */
  readonly crowds: readonly string[];
  /** The repository is the user's home folder, where no untracked file counts. */
  readonly trackedOnly: boolean;
}

export interface Change {
  /** A unified diff. It is neither redacted nor cut short. */
  readonly diff: string;
  readonly files: readonly { readonly path: string; readonly status: 'added' | 'modified' | 'deleted' }[];
  /** Changed, but not in the diff: files too large or closed to read, and repositories that came or went. */
  readonly unread: readonly string[];
}

/** How the id of a file begins where it stands for the file's size and time, and no content was kept. */
export const UNREAD = 'ffffffffffff';
export const MOVING = 'eeeeeeeeeeee';

export const isStandIn = (id: string): boolean => id.startsWith(UNREAD) || id.startsWith(MOVING);

/** Whether files were being written while the mark was taken. */
export const wasMoving = ({ dirty }: Mark): boolean => Object.values(dirty).some((id) => id.startsWith(MOVING));

/** Files that some command wrote, and when that was recorded. */
export interface Written {
  readonly paths: readonly string[];
  readonly at: string;
}
