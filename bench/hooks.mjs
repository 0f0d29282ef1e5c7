import { join } from 'node:path';
import { PLUGIN } from '../tests/support/project.mjs';
import { startedPlan } from '../tests/support/started.mjs';
import { nodeStarts } from './timing.mjs';

const tool = (hook_event_name, tool_name, tool_input) => ({
  hook_event_name,
  tool_name,
  tool_input,
  tool_response: { stdout: '' },
});
const EDIT = { file_path: 'src/a.js' };

/** A hook's name, its payload, and whether it lints or asks git. */
const HOOKS = [
  ['session start', { hook_event_name: 'SessionStart', source: 'startup', session_id: 'other' }],
  ['typed skill', { hook_event_name: 'UserPromptExpansion', command_name: 'pawl:how' }],
  ['before a write', tool('PreToolUse', 'Write', EDIT)],
  ['after a write', tool('PostToolUse', 'Write', EDIT)],
  ['before a shell command', tool('PreToolUse', 'Bash', { command: 'ls -la src' })],
  ['after a shell command', tool('PostToolUse', 'Bash', { command: 'ls -la src' })],
  ["before another plugin's agent", tool('PreToolUse', 'Agent', { subagent_type: 'Explore', prompt: 'Look' })],
  ["at another plugin's agent's end", { hook_event_name: 'SubagentStop', agent_id: 'a', agent_type: 'Explore' }],
  ['prompt', { hook_event_name: 'UserPromptSubmit', prompt: 'What does this do?' }, true],
  ['after compaction', { hook_event_name: 'SessionStart', source: 'compact' }, true],
  ['after a check', tool('PostToolUse', 'Bash', { command: 'npm test' }), true],
  ['after saving a plan', tool('PostToolUse', 'Write', { file_path: 'docs/plans/shop.md' }), true],
  ['stop', { hook_event_name: 'Stop' }, true],
];

export function hookCost({ project, editor }, payload, rounds) {
  const input = JSON.stringify({ session_id: editor.session, cwd: project.root, ...payload });
  return nodeStarts([join(PLUGIN, 'hooks/run.cjs'), 'claude', `${payload.hook_event_name}${payload.tool_name ?? ''}`], {
    input,
    cwd: project.root,
    env: project.env,
    rounds,
  });
}

/** Each hook as a process of its own, in a session with an open plan run. */
export async function measure() {
  const started = await startedPlan();
  return HOOKS.flatMap(([name, payload, heavy]) => {
    const { starts, memoryRatio } = hookCost(started, payload, 31);
    const limit = heavy ? {} : { limit: 1.5 };
    return [
      { measure: `${name}${heavy ? ' (lints or asks git)' : ''}: time`, value: starts, unit: 'Node starts', ...limit },
      { measure: `${name}: peak memory`, value: memoryRatio, unit: '× empty Node', ...limit },
    ];
  });
}
