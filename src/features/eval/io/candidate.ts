import { posix } from 'node:path';
import type { MessageParam, Tool, ToolResultBlockParam, ToolUseBlock } from '@anthropic-ai/sdk/resources/messages';
import { messageOf } from '../../../lib/problem';
import { matchesAny } from '../../../lib/text/paths';
import type { Api, NoAnswer } from '../../../system/models/api';
import { cached, sumTokens, type Tokens, textOf, tokensOf } from '../../../system/models/content';
import type { Setup } from './trial';

/** The candidate's files exist only in memory, under a name that gives nothing away. */
export const PROJECT = '/home/dev/project';

/** What its tools act on: a set-up's skills, and a copy of its files. */
type World = Readonly<Record<'files' | 'skills', Map<string, string>>>;

type Input = Readonly<Record<string, string | undefined>>;

interface CandidateTool {
  readonly description: string;
  readonly required: readonly string[];
  readonly optional?: readonly string[];
  /** What it throws goes back to the model as the tool's error. */
  readonly use: (input: Input, world: World) => string;
}

export const absolute = (path = '.'): string => posix.resolve(PROJECT, path);

function read({ files }: World, path: string | undefined): string {
  const text = files.get(absolute(path));
  if (text === undefined) throw new Error('File does not exist.');
  return text;
}

const under = ({ files }: World, path: string | undefined): string[] =>
  [...files.keys()].filter((name) => `${name}/`.startsWith(posix.join(absolute(path), '/')));

/** Names and inputs are the host's, so that one grader's `input_match` serves both runners. */
const TOOLS: Readonly<Record<string, CandidateTool>> = {
  Skill: {
    description: 'Loads one of the available skills by name.',
    required: ['skill'],
    optional: ['args'],
    use({ skill = '' }, { skills }) {
      const text = skills.get(skill.replace(/^\/?([\w-]+:)?/, ''));
      if (text === undefined) throw new Error(`Unknown skill: ${skill}`);
      return text;
    },
  },
  Read: {
    description: 'Reads a file.',
    required: ['file_path'],
    use: ({ file_path }, world) => read(world, file_path) || 'The file is empty.',
  },
  Glob: {
    description: 'Lists the files that match a glob.',
    required: ['pattern'],
    optional: ['path'],
    use: ({ pattern = '', path }, world) =>
      under(world, path)
        .filter(matchesAny([posix.resolve(absolute(path), pattern)]))
        .join('\n') || 'No files found.',
  },
  Grep: {
    description: 'Lists the lines that match a regular expression.',
    required: ['pattern'],
    optional: ['path'],
    use({ pattern = '', path }, world) {
      const wanted = new RegExp(pattern);
      const linesIn = (name: string): string[] =>
        read(world, name)
          .split('\n')
          .flatMap((line, n) => (wanted.test(line) ? [`${name}:${n + 1}:${line}`] : []));
      return under(world, path).flatMap(linesIn).join('\n') || 'No matches found.';
    },
  },
  Write: {
    description: 'Creates or replaces a file.',
    required: ['file_path', 'content'],
    use({ file_path, content = '' }, { files }) {
      files.set(absolute(file_path), content);
      return 'The file was written.';
    },
  },
  Edit: {
    description: 'Replaces text that occurs exactly once in a file.',
    required: ['file_path', 'old_string', 'new_string'],
    use({ file_path, old_string = '', new_string = '' }, world) {
      const pieces = read(world, file_path).split(old_string);
      if (pieces.length !== 2) throw new Error(`old_string occurs ${pieces.length - 1} times, and must occur once.`);
      world.files.set(absolute(file_path), pieces.join(new_string));
      return 'The file was edited.';
    },
  },
};

export const isSupported = (name: string): boolean => Object.hasOwn(TOOLS, name);

const definitionOf = ([name, { description, required, optional = [] }]: [string, CandidateTool]): Tool => {
  const properties = Object.fromEntries([...required, ...optional].map((key) => [key, { type: 'string' }]));
  return { name, description, input_schema: { type: 'object', properties, required: [...required] } };
};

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

function resultOf({ id, name, input }: ToolUseBlock, { tools }: Setup, world: World): ToolResultBlockParam {
  const strings = Object.fromEntries(Object.entries(input ?? {}).filter(([, value]) => typeof value === 'string'));
  try {
    const tool = tools.includes(name) ? TOOLS[name] : undefined;
    if (!tool) throw new Error(`No such tool: ${name}`);
    const missing = tool.required.find((key) => !(key in strings));
    if (missing) throw new Error(`${missing} is required, as a string.`);
    return { type: 'tool_result', tool_use_id: id, content: tool.use(strings as Input, world) };
  } catch (error) {
    return { type: 'tool_result', tool_use_id: id, content: messageOf(error), is_error: true };
  }
}

/** One fresh conversation. A refused, cut-off or broken answer gives no transcript, so it counts for neither side. */
export async function runCandidate(api: Api, setup: Setup): Promise<Transcript | NoAnswer> {
  const world = { files: new Map(Object.entries(setup.files)), skills: new Map(Object.entries(setup.skills)) };
  const tools = Object.entries(TOOLS).flatMap((tool) => (setup.tools.includes(tool[0]) ? definitionOf(tool) : []));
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
    if ('error' in answer) return answer;
    const { content, usage } = answer;
    const said = textOf(answer);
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
  const wrote = Object.fromEntries([...world.files].filter(([path, text]) => setup.files[path] !== text));
  return { trace, lastMessage, wrote, tokens: sumTokens(used) };
}
