import type { AgentInput } from '../agents/dispatch';

export type ModelRole = 'mechanical' | 'code' | 'judgement' | 'hardest';

/** What a host can do. Each host declares every one: a default would claim something that nobody measured. */
export interface Abilities {
  /** Its events show the exit code of a command. */
  readonly showExitCodes: boolean;
  /** Its events show a subagent's result, so reported verdicts are refused. */
  readonly showAgentResults: boolean;
  /** Its events show that a skill was loaded. */
  readonly showSkillLoads: boolean;
  /** When a hook asks, the action waits for a person's answer. */
  readonly ask: boolean;
  /** A hook can add text to the model's context. */
  readonly addContext: boolean;
  /** A hook can send a stopping agent back to work. */
  readonly holdStop: boolean;
  /** That hold comes back as a prompt, which no person typed. */
  readonly echoHold: boolean;
  /** A hook can replace a tool's input. */
  readonly rewriteInput: boolean;
  /** An agent that has reported can be sent a further message. */
  readonly continueAgents: boolean;
  /** The agent's shell has the session's id. */
  readonly nameSession: boolean;
  /** A hook can show the user a line that the model does not get. */
  readonly speakToUser: boolean;
}

/** The tools that move a session, with its right to write, into a worktree outside the project and back. */
export interface WorktreeTools {
  readonly enter: string;
  readonly leave: string;
}

/** What the core needs to know of an editor. */
export interface HostProfile {
  readonly name: string;
  readonly can: Abilities;
  /** The session hook brings the bootstrap, because nothing else on this host does. */
  readonly injectsBootstrap: boolean;
  readonly agentTool: string;
  /** Given the agent's environment. Undefined where nobody would be shown the dialog that allows the move. */
  readonly worktreeTools?: (env: Readonly<Record<string, string | undefined>>) => WorktreeTools | undefined;
  readonly agentType: (agent: 'implementer' | 'reviewer' | 'explorer') => string;
  readonly models: Readonly<Record<ModelRole, string>>;
  /** The name that the agent tool accepts for a `models.*` setting. Undefined leaves the choice to the host. */
  readonly agentModel: (wanted: string) => string | undefined;
  /** Pawl's agent call in the fields of this host's tool. */
  readonly agentArguments: (input: AgentInput) => object;
  /** A message as this host's model and user need it: how to reach `pawl`, and how slash commands are typed. */
  readonly localise: (text: string) => string;
}

const WITHOUT: Partial<Record<keyof Abilities, string>> = {
  showExitCodes: 'A test that the agent runs by itself may not count; `pawl check` always does.',
  showAgentResults: "A reviewer's verdict may be reported rather than observed.",
  ask: 'It cannot stop to ask you: a risky command is refused, and you type each approval and waiver.',
  addContext: 'Pawl cannot add to what the model reads, so the agent has to run `pawl next`.',
  holdStop: 'The agent cannot be kept from stopping with work unchecked.',
  rewriteInput: 'A brief cannot be put in the prompt, so a reviewer has to open it.',
  speakToUser: 'Pawl cannot show you a line of its own; `pawl status` has the state.',
};

/** The rules that a host cannot hold, or holds in another way. */
export const limitsOf = ({ can }: HostProfile): string[] =>
  Object.entries(WITHOUT).flatMap(([ability, limit]) => (can[ability as keyof Abilities] ? [] : [limit]));
