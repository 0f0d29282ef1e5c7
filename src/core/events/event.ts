interface Kinds {
  'session-start': { source: 'startup' | 'resume' | 'clear' | 'compact' };
  /** `human` is false for a task notification, and for Pawl's own follow-up. */
  prompt: { text: string; human: boolean; inPlanMode?: boolean; finished?: { agent: string } };
  skill: { name: string };
  'before-shell': { command: string };
  /** `exit` is absent where the host does not show it: in the background, on a timeout or an interrupt. */
  'after-shell': { command: string; output: string; exit?: number };
  'before-read': { path: string };
  'before-edit': { path: string };
  /** A host may send this for Markdown files alone. */
  'after-edit': { path: string };
  /** A web search, a page or an image was looked at. */
  'after-research': object;
  /** `resumes` names the earlier agent that gets `prompt` as a message. */
  'before-agent': { call: string; type: string; prompt: string; model: string; resumes?: string };
  /** `ended`: the agent ran in the foreground. */
  'after-agent': { call: string; started: string; ended: boolean };
  /** `continued`: a hook has already sent it back to work once. */
  'agent-stop': { report: string; continued: boolean };
  'before-question': object;
  answers: { answers: readonly { question: string; answer: string }[] };
  'before-plan-exit': { plan: string; path: string };
  'after-plan-exit': { plan: string; path: string };
  stop: { message: string; continued: boolean; cancelled: boolean; background: boolean };
}

export type EventKind = keyof Kinds;

/** What happened, in terms common to every host. Paths are absolute. `agent` is set inside a subagent. */
export type HookEvent<Kind extends EventKind = EventKind> = {
  [Each in Kind]: Readonly<{ kind: Each; agent?: { readonly id: string; readonly type: string } } & Kinds[Each]>;
}[Kind];
