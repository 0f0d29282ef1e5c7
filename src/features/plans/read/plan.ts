/** `tasks` has task headings, and `outline` comes from an editor's plan mode. The rest are other tools' lists. */
export type PlanForm = 'tasks' | 'outline' | 'checklist' | 'todos' | 'gsd';

/** Where a task stands in its plan. */
export interface TaskSpan {
  readonly id: string;
  readonly title: string;
  readonly struck: boolean;
  readonly line: number;
  readonly endLine: number;
  /** Where its body begins: after a heading, or at `line` for a list item. */
  readonly bodyLine: number;
  /** These are given by a form that has its own way to say them. */
  readonly done?: boolean;
  readonly forUser?: boolean;
  readonly text?: string;
  readonly stated?: { readonly files: readonly string[]; readonly commands: readonly string[] };
}

export interface PlanTask {
  readonly id: string;
  readonly title: string;
  readonly line: number;
  readonly endLine: number;
  /** The task as written, heading first, with LF line ends. */
  readonly text: string;
  readonly struck: boolean;
  /** All of it is ticked. */
  readonly done: boolean;
  /** A checkpoint, at which a person looks, decides or acts. */
  readonly forUser: boolean;
  readonly files: readonly { readonly verb: 'create' | 'modify' | 'delete' | 'test' | 'read'; readonly path: string }[];
  /** The `Run:` commands after its last code step. */
  readonly checks: readonly { readonly command: string; readonly expect: 'pass' | 'nothing' }[];
  /** The commands that are to fail before the work. */
  readonly reds: readonly string[];
  /** It ends on a failing test, which a later task is to make pass. */
  readonly leavesRed: boolean;
  /** Closing commands that are not plainly checks: servers, lines with blanks to fill in, pieces of a script. */
  readonly unjudged: readonly string[];
  /** The lines of its open boxes or todos. */
  readonly boxes: readonly number[];
  /** Every code step shows its code, so the work is transcription. */
  readonly spelledOut: boolean;
  /** The interfaces of other tasks that it uses. */
  readonly needs: string;
}

export interface Plan {
  readonly form: PlanForm;
  readonly goal: string;
  /** What holds for every task: the header and the plan-wide constraints. */
  readonly preamble: string;
  readonly tasks: readonly PlanTask[];
}
