import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Role } from '../../../core/agents/dispatch';
import { flat } from '../../../core/report/group';
import { commandNamed } from '../../../core/rules';
import { oneLine } from '../../../lib/text/excerpt';
import type { Outcome, Runtime } from '../../../system/cli/command';
import { openWorkspace, type Workspace } from '../../../system/workspace/workspace';
import { budgetUsed, deadlineOf } from '../../unattended/progress';
import { costText, timeText } from '../wording';
import { agentFor, callAgent } from './agents';

/** A line for each thing done. A terminal also gets a last line, redrawn each second, with what is under way. */
export function openProgress({ interactive, err }: Runtime) {
  const [began, underWay] = [Date.now(), new Map<string, number>()];
  let tokens = 0;
  const total = (): string => costText({ tokens, ms: Date.now() - began });
  function draw(done = ''): void {
    const jobs = [...underWay].map(([label, since]) => `${label} ${timeText(Date.now() - since)}`);
    const live = jobs.length > 0 ? `${jobs.join(' | ')} (in all ${total()})` : '';
    // With wrapping off, a long line stays one row that can be erased.
    err(interactive ? `\r\x1b[2K${done}\x1b[?7l${live}\x1b[?7h` : done);
  }
  return {
    total,
    say: (line: string): void => draw(`${flat(line)}\n`),
    spend: (more: number): void => {
      tokens += more;
    },
    async during<Value>(label: string, work: () => Promise<Value>): Promise<Value> {
      underWay.set(flat(label), Date.now());
      const timer = setInterval(draw, 1000);
      draw();
      try {
        return await work();
      } finally {
        clearInterval(timer);
        underWay.delete(flat(label));
        draw();
      }
    },
  };
}

/** One `pawl drive`. Its lanes and goals share it, and are paid for from the budget of the `top` run. */
export interface Driver {
  readonly top: Workspace;
  readonly runtime: Runtime;
  readonly signal: AbortSignal;
  readonly progress: ReturnType<typeof openProgress>;
}

/** Why the driver cannot go on. A `decision` concerns one run; anything else would stop every run alike. */
export class Stop extends Error {
  readonly why: 'decision' | 'agent' | 'budget' | 'halted';
  constructor(why: Stop['why'], message = '') {
    super(message);
    this.why = why;
  }
}

const FIRST_WAIT_MS = 2000;
const LONGEST_WAIT_MS = 15 * 60_000;

/** Runs one of Pawl's commands in this process, so that the driver has no rules of its own about them. */
export async function pawl(
  workspace: Workspace,
  runtime: Runtime,
  [name, ...args]: readonly string[],
  given: Readonly<Record<string, string>> = {},
): Promise<Outcome> {
  const { registry, cwd } = workspace.place;
  const command = commandNamed(registry, name);
  if (!command) throw new Error(`There is no command ${name}.`);
  const options = (key: string): string[] => (key in given ? [given[key] ?? ''] : []);
  const quiet = { ...runtime, cwd, out() {}, err() {} };
  const flag = (key: string): boolean => key in given;
  return command.run({ args, flag, option: (key) => given[key], options, runtime: quiet, workspace });
}

export const workspaceAt = ({ top }: Driver, cwd: string, runId?: string): Workspace =>
  openWorkspace({ ...top.place, cwd, runId, session: undefined, attended: false });

/** Throws unless the driver may go on. One that `spends` is about to call an agent. */
export function mayGoOn({ top, signal }: Driver, spends = false): void {
  if (signal.aborted) throw new Stop('halted', 'Interrupted. Nothing is lost.');
  top.refresh();
  const run = top.facts().run();
  if (run?.phase !== 'open') throw new Stop('halted');
  const used = spends && budgetUsed(run, top.facts());
  if (used) throw new Stop('budget', used);
}

interface Question {
  readonly role: Role;
  readonly label: string;
  readonly prompt: string;
  readonly model: string | undefined;
  readonly resume?: string | undefined;
  /** The top run will record the answer as a call of its own, with its cost. */
  readonly recorded?: boolean;
}

/** Asks until there is an answer. A call that fails is no attempt at the task, though what it spent is counted. */
export async function ask(driver: Driver, workspace: Workspace, question: Question) {
  const { top, runtime, signal, progress } = driver;
  const { role, label, prompt, model, recorded } = question;
  const [agent, facts] = [agentFor(role, top), workspace.facts()];
  const run = facts.run();
  const log = run && join(facts.runFolder(run), `${role}.log`);
  const timeoutMs = (facts.settings().agents?.minutes || 45) * 60_000;
  const job = { prompt, model, log, signal, timeoutMs, run: run?.id, cwd: workspace.workRepo().root, env: runtime.env };
  let [resume, retried, wait] = [question.resume, false, FIRST_WAIT_MS];
  for (;;) {
    mayGoOn(driver, true);
    const answer = await progress.during(`${label} · ${agent.name}`, () => callAgent(agent, { ...job, resume }));
    const { failure, ms } = answer;
    const tokens = answer.tokens && answer.tokens.input + answer.tokens.output;
    progress.spend(tokens || 0);
    // For a program that gives no count, the prompt and the answer are the least that it can have spent.
    const spent = tokens || (failure ? 0 : Math.ceil((prompt.length + answer.message.length) / 4));
    top.refresh();
    if (spent && (failure || !recorded || !tokens))
      top.record([{ type: 'spent', on: label, tokens: spent, ms, estimated: !tokens || undefined }]);
    if (!failure) return { ...answer, name: agent.name, usage: { ms, ...(tokens && { tokens }) } };
    mayGoOn(driver);
    const [what, way] = {
      'signed-out': ['is signed out', 'Sign in to it.'],
      'rate-limited': ['is rate-limited', 'Under a contract with `--hours`, Pawl waits this out.'],
      other: ['failed', `Its output is in ${log}. The time limit is the setting agents.minutes.`],
    }[failure.kind];
    const said = `${label}: ${agent.name} ${what}. ${oneLine(failure.text, 400)}`;
    const order = top.facts().run();
    const deadline = order && deadlineOf(order, top.facts());
    if (failure.kind === 'rate-limited' && deadline) {
      const pause = Math.max(0, Math.min(wait, deadline - Date.now() + 1));
      progress.say(`${said} Trying again in ${timeText(pause)}.`);
      await progress.during(`${label} · waiting`, () => sleep(pause, undefined, { signal }).catch(() => {}));
      wait = Math.min(2 * wait, LONGEST_WAIT_MS);
    } else if (failure.kind === 'other' && !retried) {
      // The session may be what is broken, and the brief is whole without it.
      [resume, retried] = [undefined, true];
      progress.say(`${said} Trying once more.`);
    } else throw new Stop('agent', `${said}\n${way}`);
  }
}
