import type { MessageParam, ToolResultBlockParam, ToolUseBlock } from '@anthropic-ai/sdk/resources/messages';
import { messageOf } from '../../../lib/problem/errors';
import type { Api } from '../../../system/models/api';
import { cached, textOf } from '../../../system/models/content';
import { sumTokens, type Tokens, tokensOf } from '../../../system/models/tokens';
import { toolDefinitions, useTool, type World } from './tools';
import type { Setup } from './trial';

type Action = { readonly said: string } | { readonly tool: string; readonly input: unknown };

/** What one candidate did. */
export interface Transcript {
  readonly trace: readonly Action[];
  /** Null if its turns ran out first. */
  readonly lastMessage: string | null;
  /** The files that it created or changed, by absolute path. */
  readonly wrote: Readonly<Record<string, string>>;
  readonly tokens: Tokens;
}

function resultOf({ id, name, input }: ToolUseBlock, setup: Setup, world: World): ToolResultBlockParam {
  try {
    return { type: 'tool_result', tool_use_id: id, content: useTool(name, input, setup.tools, world) };
  } catch (error) {
    return { type: 'tool_result', tool_use_id: id, content: messageOf(error), is_error: true };
  }
}

/** One fresh conversation. A refused, cut-off or broken answer gives no transcript, so it counts for neither side. */
export async function runCandidate(api: Api, setup: Setup): Promise<Transcript | { error: string }> {
  const before = new Map(setup.files);
  const world = { files: new Map(before), skills: new Map(setup.skills) };
  const tools = toolDefinitions(setup.tools);
  const messages: MessageParam[] = [{ role: 'user', content: setup.prompt }];
  const trace: Action[] = [];
  const used: Tokens[] = [];
  let lastMessage: string | null = null;
  for (let turn = 0; turn < setup.maxTurns && lastMessage === null; turn++) {
    const answer = await api.ask({
      model: setup.model,
      system: [cached(setup.system)],
      messages,
      cache_control: { type: 'ephemeral' },
      ...(tools.length > 0 && { tools }),
    });
    if (answer.error !== undefined) return answer;
    const { content, usage } = answer.message;
    const said = textOf(answer.message);
    const calls = content.filter((block) => block.type === 'tool_use');
    used.push(tokensOf(usage));
    trace.push(...(said ? [{ said }] : []), ...calls.map(({ name, input }) => ({ tool: name, input })));
    if (calls.length === 0) lastMessage = said;
    messages.push(
      { role: 'assistant', content },
      { role: 'user', content: calls.map((call) => resultOf(call, setup, world)) },
    );
  }
  if (trace.length === 0) return { error: 'The answer was empty.' };
  const wrote = Object.fromEntries([...world.files].filter(([path, text]) => before.get(path) !== text));
  return { trace, lastMessage, wrote, tokens: sumTokens(used) };
}
