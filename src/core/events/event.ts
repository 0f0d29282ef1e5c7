/** What an agent cost, where the host says. */
export interface Usage {
  readonly tokens?: number;
  readonly ms?: number;
}

/** With a `dialect`, `command` is the line respelled as POSIX: fit to be read, and never to be run or approved. */
interface ShellLine {
  command: string;
  dialect?: 'powershell';
}

interface Kinds {
  'session-start': { source: 'startup' | 'resume' | 'clear' | 'compact' };
  /** `human` is false for a task notification, a scheduled prompt and Pawl's own follow-up. */
  prompt: { text: string; human: boolean; inPlanMode?: boolean; finished?: { agent: string; usage?: Usage } };
  skill: { name: string };
  /** `editsAllowed`: the host lets the agent change the project's files without asking. */
  'before-shell': ShellLine & { editsAllowed?: boolean };
  /** `exit` is absent where the host does not show it: in the background, on a timeout or an interrupt. */
  'after-shell': ShellLine & { output: string; exit?: number };
  'before-read': { path: string };
  'before-edit': { path: string };
  /** A host may send this for Markdown files alone. */
  'after-edit': { path: string };
  /** A tool that Pawl has no model of, such as an MCP server's. It may write files unseen. */
  'before-tool': { name: string; input: unknown };
  /** A web search, a page or an image was looked at. */
  'after-research': object;
  /** `resumes` names the earlier agent that gets `prompt` as a message. */
  'before-agent': { call: string; type: string; prompt: string; model: string; resumes?: string };
  /** `ended`: the agent ran in the foreground. */
  'after-agent': { call: string; started: string; ended: boolean; usage?: Usage };
  /** `continued`: a hook has already sent it back to work once. */
  'agent-stop': { report: string; continued: boolean };
  /** An agent has ended whose prompt the host never showed, so its report counts for nothing. */
  'unseen-agent-stop': object;
  'before-question': object;
  answers: { answers: readonly { question: string; answer: string }[] };
  'before-plan-exit': { plan: string; path: string };
  'after-plan-exit': { plan: string; path: string };
  /** `background`: a command or an agent is still at work. `agentsRunning`: an agent is. */
  stop: { message: string; continued: boolean; cancelled: boolean; background: boolean; agentsRunning?: boolean };
}

export type EventKind = keyof Kinds;

interface Common {
  /** Set inside a subagent. */
  agent?: { readonly id: string; readonly type: string };
  /** One of several parallel calls may come twice: to be recorded at once, and to be spoken of when all have ended. */
  part?: 'record' | 'tell';
}

/** What happened, in terms common to every host. Paths are absolute. */
export type HookEvent<Kind extends EventKind = EventKind> = {
  [Each in Kind]: Readonly<{ kind: Each } & Common & Kinds[Each]>;
}[Kind];
