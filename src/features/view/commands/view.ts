import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join, resolve } from 'node:path';
import type { Repo } from '../../../core/run/code';
import { messageOf, UsageError } from '../../../lib/problem';
import { count } from '../../../lib/text/excerpt';
import { type Call, type Command, numberOption, type Outcome } from '../../../system/cli/command';
import { requireRepo } from '../../../system/cli/run-access';
import { isFile, replaceFile, succeeds } from '../../../system/files';
import { openWorkspace } from '../../../system/workspace/workspace';
import { commentsText, markedSent } from '../comments';
import { mockupFolder } from '../io/content';
import { commentsIn } from '../io/inbox';
import { viewServer } from '../io/server';

const IDLE_MINUTES = 30;
const OPENERS: Record<string, string[]> = { darwin: ['open'], win32: ['rundll32', 'url.dll,FileProtocolHandler'] };

function printComments(repo: Repo): Outcome {
  const waiting = commentsIn(repo).filter(({ comment }) => !comment.sent);
  for (const { path, text } of waiting.map(markedSent)) replaceFile(path, text);
  const text = waiting.length > 0 ? commentsText(waiting) : 'No comment is waiting.';
  return { json: { comments: waiting.map(({ comment }) => comment) }, text, verbatim: true };
}

async function listen(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE')
      throw new UsageError(`Port ${port} is in use. Leave out --port, and Pawl picks a free one.`);
    throw new UsageError(`The page cannot be served: ${messageOf(error)}. \`pawl report --format html\` prints it.`);
  }
}

function openBrowser(address: string, port: number, { runtime }: Call): void {
  const tell = (line: string): void => runtime.err(`${line}\n`);
  if (runtime.env.SSH_CONNECTION) {
    tell(
      `This is a remote shell. On your own machine, run \`ssh -L ${port}:127.0.0.1:${port} HOST\` and open that address.`,
    );
    return;
  }
  const [program = 'xdg-open', ...args] = OPENERS[process.platform] ?? [];
  const failed = (): void => tell('No browser could be opened. Open that address yourself.');
  // The browser outlives this command, so it is not one of the processes that Pawl watches and ends.
  spawn(program, [...args, address], { env: runtime.env, stdio: 'ignore', detached: true })
    .on('error', failed)
    .on('exit', (code) => code && failed())
    .unref();
}

export const view: Command = {
  name: 'view',
  effect: (args) => (args.join() === '--comments' ? 'moves' : 'runs'),
  usage: '[FILE]',
  summary:
    "Serve the run's report as a live page on this machine, with the design or plan that waits (or FILE) and the mock-ups in .pawl/mockups/. Comments made there reach the agent with the next prompt. An agent runs it in the background.",
  options: {
    'port N': 'The port. A free one by default.',
    'no-open': 'Print the address, and open no browser.',
    'idle MINUTES': `Stop when nobody has looked for this long. ${IDLE_MINUTES} by default.`,
    comments: 'Print the comments that the agent has not had, and serve nothing.',
  },
  async run(call) {
    const { args, flag, option, runtime, workspace } = call;
    const repo = requireRepo(workspace);
    if (flag('comments')) return printComments(repo);
    const file = args[0] && resolve(runtime.cwd, args[0]);
    if (file && !(isFile(file) && /\.(md|markdown)$/i.test(file)))
      throw new UsageError(`${args[0]} is not a Markdown file.`);
    const minutes = numberOption(call, 'idle', { least: 0.01, most: 1440 }) ?? IDLE_MINUTES;
    const look = (run: string | undefined) =>
      openWorkspace({ ...workspace.place, runId: run ?? option('run') }).facts();
    let idle: NodeJS.Timeout | undefined;
    const { server, path } = viewServer({ repo, look, file, onUse: () => idle?.refresh() });
    const port = await listen(server, numberOption(call, 'port', { least: 1, most: 65535, whole: true }) ?? 0);
    idle = setTimeout(() => server.close().closeAllConnections(), minutes * 60_000);
    succeeds(() => replaceFile(join(mockupFolder(repo), '.gitignore'), '*\n'));
    const address = `http://127.0.0.1:${port}${path}`;
    runtime.out(`${flag('json') ? JSON.stringify({ address }) : address}\n`);
    if (!flag('no-open')) openBrowser(address, port, call);
    await once(server, 'close');
    const text = `Stopped, as nobody looked for ${count(minutes, 'minute')}. Comments are kept.`;
    return { json: { stopped: 'idle' }, text };
  },
};
