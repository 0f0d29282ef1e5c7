import type { Env } from './folders';

/** What a command needs from the process. */
export interface Runtime {
  readonly cwd: string;
  readonly env: Env;
  /** A person is typing at a terminal. */
  readonly interactive: boolean;
  readonly out: (text: string) => void;
  readonly err: (text: string) => void;
}
