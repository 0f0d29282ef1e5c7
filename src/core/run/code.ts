export interface Repo {
  /** The top of this checkout. */
  readonly root: string;
  /** The main checkout, which differs from `root` in a linked worktree but not in a submodule. */
  readonly main: string;
  readonly gitDir: string;
  readonly commonDir: string;
}

/** The code at one moment: enough to tell later which files changed, without storing any of them. */
export interface Mark {
  /** Empty in a repository with no commits. */
  readonly head: string;
  /** Depends on content alone, so it survives a commit. */
  readonly tree: string;
  /** The object id of each path that differs from `head`; empty for a deleted one. */
  readonly dirty: Readonly<Record<string, string>>;
}

export interface Snapshot extends Mark {
  readonly untracked: readonly string[];
}

export const MOVING = 'was ';

/** Whether files were being written while the mark was taken. */
export const wasMoving = ({ dirty }: Mark): boolean => Object.values(dirty).some((id) => id.startsWith(MOVING));

/** Files that some command wrote, and when that was recorded. */
export interface Written {
  readonly paths: readonly string[];
  readonly at: string;
}

/** How briefs reach the repository's history. */
export interface History {
  readonly repo: Repo;
  /** Where work that began at this commit begins now. */
  readonly base: (commit: string) => string;
  readonly commits: (since: string) => readonly string[];
  readonly diff: (commit: string) => string;
}
