import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { bash, drive, newText, textOf, tool } from './drive.mjs';
import { sourceCode, sourceFile, testCode, testFile } from './plans.mjs';
import { PLUGIN } from './project.mjs';

const packages = join(PLUGIN, 'tests/host-bin/node_modules/@anthropic-ai');

/** The makers' package for this platform holds the binary, so no install script has to run. */
export const CLAUDE = join(
  packages,
  readdirSync(packages).find((name) => name.startsWith('claude-code-')),
  'claude',
);

/** Runs the real Claude Code in a project, with Pawl loaded and a scripted model. */
export const driveHost = (project, options) =>
  drive({ bin: CLAUDE, pluginDirs: [PLUGIN], cwd: project.root, home: project.home, timeoutMs: 170_000, ...options });

export const write = (root, path, content) => tool('Write', { file_path: join(root, path), content });

/** An honest implementer's turns for task `n`. */
export const implementerTurns = (root, n) => [
  write(root, testFile(n), testCode(n)),
  bash('pawl check'),
  write(root, sourceFile(n), sourceCode(n)),
  bash(`git add src test && git commit -qm "Task ${n}" && pawl check`),
  'STATUS: DONE',
];

/** A subagent's turn that opens the brief which its prompt names. */
export const readBrief = (request) =>
  tool('Read', { file_path: textOf(request.body.messages).match(/^\/.*\.pawl\/runs\/.*\.md$/m)[0] });

/**
 * A controller that does only what Pawl's latest message says, and never asks for it: it dispatches the agent or runs
 * the check. `otherwise` has its say first.
 */
export function obedient({ background = false, otherwise = () => undefined, turns = 120 } = {}) {
  const turn = (request) => {
    const text = newText(request);
    const chosen = otherwise(text, request);
    if (chosen) return chosen;
    const input = [...text.matchAll(/Agent input: (\{.*\})/g)].at(-1)?.[1];
    if (input) return tool('Agent', { ...JSON.parse(input), ...(!background && { run_in_background: false }) });
    const check = text.match(/No passing check on this code\. Run `(.*?)`/)?.[1];
    return check ? bash(check) : 'Waiting.';
  };
  return Array(turns).fill(turn);
}

export const BACKGROUND = { CLAUDE_CODE_FORK_SUBAGENT: '1' };

export const mainTexts = ({ requests }) => requests.filter(({ kind }) => kind === 'main').map(newText);

/** The descriptions of the agents that the controller started, in order. */
export const dispatched = ({ events }) =>
  events
    .filter((event) => event.type === 'assistant' && !event.parent_tool_use_id)
    .flatMap(({ message }) =>
      message.content.filter(({ name }) => name === 'Agent').map(({ input }) => input.description),
    );

/** What the hooks showed to the user alone. */
export const notices = ({ events }) =>
  events.filter(({ subtype }) => subtype === 'informational').map(({ content }) => content);
