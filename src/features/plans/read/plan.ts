export interface PlanTask {
  readonly id: string;
  readonly title: string;
  readonly line: number;
  readonly endLine: number;
  /** The task as written, heading first, with LF line ends. */
  readonly text: string;
  readonly struck: boolean;
  readonly files: readonly { readonly verb: 'create' | 'modify' | 'delete' | 'test' | 'read'; readonly path: string }[];
  /** The `Run:` commands after its last code step. */
  readonly checks: readonly { readonly command: string; readonly expect: 'pass' | 'fail' | 'nothing' }[];
  /** Earlier commands that are to fail, before the work. */
  readonly reds: readonly string[];
  /** Such commands that an exit code cannot judge: servers, watchers, lines with blanks to fill in. */
  readonly unjudged: readonly string[];
  /** The lines of its unticked boxes. */
  readonly boxes: readonly number[];
  /** Every code step shows its code, so the work is transcription. */
  readonly spelledOut: boolean;
  /** The interfaces of other tasks that it uses. */
  readonly needs: string;
}

export interface Plan {
  readonly goal: string;
  /** What holds for every task: the header and the plan-wide constraints. */
  readonly preamble: string;
  readonly tasks: readonly PlanTask[];
}
