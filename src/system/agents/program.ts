import { orElse } from '../../lib/problem';

interface AgentRequest {
  /** A reviewer can only read. An implementer gets the program's own sandbox or edit mode, never a way round it. */
  readonly role: 'reviewer' | 'implementer';
  /** Without one, the program uses the model that its user chose. */
  readonly model?: string | undefined;
  /** The `session` of an earlier answer, to continue. */
  readonly resume?: string | undefined;
}

export interface AgentAnswer {
  /** The agent's last message. */
  readonly message: string;
  readonly session?: string | undefined;
  readonly tokens?: { readonly input: number; readonly output: number } | undefined;
  /** Why the call failed, with the program's own words. */
  readonly failure?: { readonly kind: 'signed-out' | 'rate-limited' | 'other'; readonly text: string } | undefined;
}

/** How a host's own program runs as an agent with nobody there. The prompt goes to its standard input. */
export interface AgentProgram {
  /** Its name on the PATH. */
  readonly command: string;
  /** `env` is added to the caller's environment. */
  readonly launch: (request: AgentRequest) => { args: readonly string[]; env?: Readonly<Record<string, string>> };
  readonly read: (ended: { stdout: string; stderr: string; exit: number | undefined }) => AgentAnswer;
  /** Whether an implementer can do more than edit files. The caller runs the checks where it cannot, and always commits. */
  readonly implementerRunsCommands: boolean;
}

/** The JSON objects in a program's output, one to a line. */
export const jsonLines = (output: string): unknown[] =>
  output.split('\n').flatMap((line) => (line.startsWith('{') ? orElse(() => [JSON.parse(line)], []) : []));

/** A failure by the HTTP status that the program gave, or else by its error's text. */
export function agentFailure(text: string, status?: unknown): NonNullable<AgentAnswer['failure']> {
  const signs = `${status ?? ''} ${text}`;
  const kind = /\b429\b|rate.?limit|usage limit|quota/i.test(signs)
    ? 'rate-limited'
    : /\b401\b|authenticat|\blog ?in\b|logged in|api.key/i.test(signs)
      ? 'signed-out'
      : 'other';
  return { kind, text: text.trim().slice(0, 1000) || 'The program ended with no answer.' };
}
