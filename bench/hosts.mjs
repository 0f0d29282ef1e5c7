import { join } from 'node:path';
import { scriptedModel } from '../tests/hosts/support/model.mjs';
import { HOSTS, hostEnv, startHost } from '../tests/hosts/support/real-hosts.mjs';
import { makeProject } from '../tests/support/project.mjs';
import { nodeStarts, tokens } from './timing.mjs';

const input = { command: 'ls src' };

/** Each host's event before a shell command, which is the most frequent. */
const BEFORE_SHELL = {
  codex: (cwd) => ({ hook_event_name: 'PreToolUse', session_id: 's', cwd, tool_name: 'Bash', tool_input: input }),
  copilot: (cwd) => ({ sessionId: 's', cwd, toolName: 'bash', toolArgs: input }),
  gemini: (cwd) => ({
    hook_event_name: 'BeforeTool',
    session_id: 's',
    cwd,
    tool_name: 'run_shell_command',
    tool_input: input,
  }),
  opencode: (directory) => ({ event: 'before', session: 's', directory, tool: 'bash', input }),
};

async function firstRequest(name, project) {
  let host;
  const model = await scriptedModel(() => new Promise(() => host.stop()));
  host = startHost(name, project, model.url, HOSTS[name].session('Hello.'));
  const { stderr } = await host.ended;
  model.close();
  if (model.requests.length === 0) throw new Error(`${name} asked the model nothing: ${stderr}`);
  return model.requests[0].all;
}

/** What Pawl adds to each real host's first request, and what a hook costs there. `context` and `cursor` have the others. */
export async function measure() {
  const figures = [];
  for (const [name, payload] of Object.entries(BEFORE_SHELL)) {
    const project = makeProject();
    const without = await firstRequest(name, project);
    project.pawl(['install', name], { env: hostEnv(project) });
    const loaded = await firstRequest(name, project);
    const cost = nodeStarts([join(project.home, '.local/share/pawl', name, 'runtime/hooks/run.cjs'), name, 'bench'], {
      input: JSON.stringify(payload(project.root)),
      env: { ...project.env, PAWL_EVENT: 'preToolUse' },
      rounds: 9,
    });
    figures.push(
      {
        measure: `${name}: always-on context`,
        value: Buffer.byteLength(loaded) - Buffer.byteLength(without),
        unit: 'bytes',
      },
      { measure: `${name}: always-on context`, value: tokens(loaded) - tokens(without), unit: 'tokens' },
      { measure: `${name}: the hook before a command`, value: cost.starts, unit: 'Node starts', limit: 1.5 },
    );
  }
  return figures;
}
