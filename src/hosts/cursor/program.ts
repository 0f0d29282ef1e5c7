import { type AgentProgram, agentFailure, jsonLines } from '../../system/agents/program';
import { fieldOf, textOf } from '../payload';

/** From Cursor's CLI reference. Without `--force`, print mode edits the workspace and rejects what would need approval. */
export const cursorProgram: AgentProgram = {
  // Its other name, `agent`, is taken by other programs too.
  command: 'cursor-agent',
  implementerCan: { runCommands: false, commit: false },
  launch: ({ role, model, resume }) => ({
    args: [
      ...['--print', '--output-format', 'json', '--trust', ...(role === 'reviewer' ? ['--mode=ask'] : [])],
      ...(model && model !== 'inherit' ? [`--model=${model}`] : []),
      ...(resume ? [`--resume=${resume}`] : []),
    ],
  }),
  read({ stdout, stderr, exit }) {
    const result = jsonLines(stdout).findLast((line) => textOf(line, 'type') === 'result');
    return exit === 0 && fieldOf(result, 'is_error') === false
      ? { message: textOf(result, 'result'), session: textOf(result, 'session_id') || undefined }
      : { message: '', failure: agentFailure(stderr || stdout) };
  },
};
