import { type AgentProgram, agentFailure, jsonLines } from '../../system/agents/program';
import { fieldOf, textOf } from '../payload';

/** The oldest release on which every gate was seen to hold. */
export const OLDEST_VERSION = '2.1.287';

const ROLES = {
  reviewer: ['--permission-mode', 'dontAsk', '--tools', 'Read,Grep,Glob', '--strict-mcp-config'],
  // It runs only the commands that the user's own rules allow.
  implementer: ['--permission-mode', 'acceptEdits'],
};

export const claudeProgram: AgentProgram = {
  command: 'claude',
  implementerRunsCommands: false,
  launch: ({ role, model, resume }) => ({
    args: [
      ...['--print', '--output-format', 'stream-json', '--verbose', ...ROLES[role]],
      ...(model && model !== 'inherit' ? [`--model=${model}`] : []),
      ...(resume ? [`--resume=${resume}`] : []),
    ],
  }),
  read({ stdout, stderr }) {
    const result = jsonLines(stdout).findLast((line) => textOf(line, 'type') === 'result');
    const count = (key: string): number => Number(fieldOf(fieldOf(result, 'usage'), key)) || 0;
    const input = count('input_tokens') + count('cache_creation_input_tokens') + count('cache_read_input_tokens');
    const [message, session] = [textOf(result, 'result'), textOf(result, 'session_id') || undefined];
    if (fieldOf(result, 'is_error') === false)
      return { message, session, tokens: { input, output: count('output_tokens') } };
    const why = message || stderr || String(fieldOf(result, 'errors') ?? textOf(result, 'subtype'));
    return { message: '', session, failure: agentFailure(why, fieldOf(result, 'api_error_status')) };
  },
};
