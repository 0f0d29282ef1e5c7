/** What cannot be taken back, by the names that grants and contracts use. */
export const ACTIONS = [
  'force-push',
  'discard',
  'delete',
  'drop',
  'destroy',
  'deploy',
  'publish',
  'message',
  'merge',
  'skip-hooks',
  'run',
] as const;

export type Action = (typeof ACTIONS)[number];
