import { join } from 'node:path';
import { cursorEditor } from '../tests/support/cursor-editor.mjs';
import { PLUGIN } from '../tests/support/project.mjs';
import { startedPlan } from '../tests/support/started.mjs';
import { nodeStarts, tokens } from './timing.mjs';

/** Cursor starts a process for every hook. These neither lint nor ask git. */
export async function measure() {
  const { project, editor } = await startedPlan({ open: cursorEditor });
  const file = { tool_name: 'Write', tool_input: { file_path: join(project.root, 'notes.txt') } };
  const events = { beforeShellExecution: { command: 'ls src', cwd: '' }, preToolUse: file };
  const hooks = Object.entries(events).flatMap(([name, fields]) => {
    const common = { hook_event_name: name, conversation_id: editor.session, workspace_roots: [project.root] };
    const input = JSON.stringify({ ...common, ...fields });
    const cost = nodeStarts([join(PLUGIN, 'hooks/run.cjs'), 'cursor', JSON.parse(input).hook_event_name], {
      input,
      cwd: PLUGIN,
      env: project.env,
    });
    return [
      { measure: `Cursor ${name}: time`, value: cost.starts, unit: 'Node starts', limit: 1.5 },
      { measure: `Cursor ${name}: memory`, value: cost.memoryRatio, unit: 'Node starts', limit: 1.5 },
    ];
  });
  const rule = project.read(join(PLUGIN, 'rules/using-pawl.mdc'));
  return [...hooks, { measure: 'Cursor: the always-applied rule', value: tokens(rule), unit: 'tokens' }];
}
