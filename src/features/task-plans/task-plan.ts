export const PLAN_FILE = 'task_plan.md';
export const FINDINGS_FILE = 'findings.md';
export const PROGRESS_FILE = 'progress.md';
export const PLANNING_FILES = [PLAN_FILE, FINDINGS_FILE, PROGRESS_FILE] as const;

export type KnownStatus = 'pending' | 'in_progress' | 'complete' | 'blocked' | 'unverified';
export type Status = KnownStatus | 'unknown';

export interface Box {
  readonly line: number;
  readonly text: string;
  readonly ticked: boolean;
}

/** A piece of one line. `from` counts in the line as `readMarkdown` gives it. */
export interface Span {
  readonly line: number;
  readonly from: number;
  readonly text: string;
}

/** A place where a phase's status is written: a word, an emoji or both, or the mark in the phase's own box. */
export interface Slot extends Span {
  readonly status: KnownStatus;
  readonly isBox?: boolean;
}

export interface Phase {
  /** The phase's own number, else its place in the list. No two in a plan are the same. */
  readonly id: string;
  readonly title: string;
  /** The title without its label and number. */
  readonly name: string;
  readonly line: number;
  readonly status: Status;
  /** The first one decides. There is none where only the boxes hint at the status. */
  readonly slots: readonly Slot[];
  readonly boxes: readonly Box[];
  /** The ids of the phases that it says it depends on. */
  readonly needs: readonly string[];
}

export interface TaskPlan {
  readonly title: string;
  readonly goal: string;
  readonly phases: readonly Phase[];
  /** What the "Current Phase" section names. `kept` is its text, where the line asks Pawl to keep it up to date. */
  readonly current?: { readonly id: string | undefined; readonly line: number; readonly kept?: Span };
}

export const KEPT_CURRENT = '<!-- pawl:current -->';

export const openBoxes = ({ boxes }: Phase): Box[] => boxes.filter(({ ticked }) => !ticked);

/** A file beside the plan, by the same kind of path. */
export const besidePlan = (plan: string, name: string): string => plan.replace(/[^/\\]*$/, name);

export const isPhaseKey = (key: string): boolean => key.startsWith('phase-');

export const WITHOUT_GIT =
  'This folder is not in git, so there is no run and nothing is checked: tick the boxes, set the statuses and keep progress.md yourself.';
