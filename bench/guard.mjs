import { join } from 'node:path';
import { claudeEditor, stopEditors } from '../tests/support/claude-editor.mjs';
import { busyProject, inPowerShell, labelledCommands, livedInProject } from '../tests/support/guard-project.mjs';
import { PLUGIN } from '../tests/support/project.mjs';
import { emptyStartMs, median, nodeStarts, round } from './timing.mjs';

/** The share of a model-labelled set that the hook judges as labelled. */
async function agreement(editor, name, permission) {
  const commands = labelledCommands(join(PLUGIN, `bench/data/guard-${name}.txt`));
  let right = 0;
  for (const line of commands) {
    const command = inPowerShell(line)
      ? `pwsh -EncodedCommand ${Buffer.from(inPowerShell(line), 'utf16le').toString('base64')}`
      : line;
    if (((await editor.classify(command)).permission === 'ask') === (permission === 'ask')) right++;
  }
  return round((100 * right) / commands.length, 1);
}

export async function measure() {
  const project = busyProject();
  const editor = claudeEditor(project);
  const [asked, silent] = [await agreement(editor, 'risky', 'ask'), await agreement(editor, 'harmless', undefined)];
  const livedIn = claudeEditor(livedInProject());
  const kept = await agreement(livedIn, 'lived-in-risky', 'ask');
  const quiet = await agreement(livedIn, 'lived-in-harmless', undefined);
  const calls = [];
  for (let n = 0; n < 21; n++) {
    const began = performance.now();
    await editor.classify(`git push -f origin branch-${n}`);
    calls.push(performance.now() - began);
  }
  await stopEditors();
  const starts = (command) => {
    const payload = { hook_event_name: 'PreToolUse', session_id: 'bench', cwd: project.root, tool_name: 'Bash' };
    const input = JSON.stringify({ ...payload, tool_input: { command } });
    return nodeStarts([join(PLUGIN, 'hooks/run.cjs'), 'claude', 'guard'], {
      input,
      cwd: project.root,
      env: project.env,
    }).starts;
  };
  return [
    { measure: 'guard: risky commands missed', value: round(100 - asked, 1), unit: '%', limit: 6 },
    { measure: 'guard: harmless commands asked about', value: round(100 - silent, 1), unit: '%', limit: 2 },
    {
      measure: 'guard: risky commands missed, among ignored files and in PowerShell',
      value: round(100 - kept, 1),
      unit: '%',
      limit: 6,
    },
    {
      measure: 'guard: harmless commands asked about, among ignored files and in PowerShell',
      value: round(100 - quiet, 1),
      unit: '%',
      limit: 2,
    },
    {
      measure: 'guard: a risky command, resident hook',
      value: round(median(calls) / emptyStartMs()),
      unit: 'Node starts',
      limit: 1.5,
    },
    {
      measure: 'guard: a harmless command, new process',
      value: starts('ls -la src | head'),
      unit: 'Node starts',
      limit: 1.5,
    },
    {
      measure: 'guard: a risky command, new process',
      value: starts('git push -f origin main'),
      unit: 'Node starts',
      limit: 1.5,
    },
    { measure: 'guard: a command that needs git, new process', value: starts('git reset --hard'), unit: 'Node starts' },
  ];
}
