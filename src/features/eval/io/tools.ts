import { posix } from 'node:path';
import type { Tool } from '@anthropic-ai/sdk/resources/messages';
import { matchesAny } from '../../../lib/text/glob';

/** The candidate's files exist only in memory, under a name that gives nothing away. */
export const PROJECT = '/home/dev/project';

export interface World {
  /** By absolute path. */
  readonly files: Map<string, string>;
  /** The text that loading each skill gives. */
  readonly skills: ReadonlyMap<string, string>;
}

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

export const toolDefinitions = (names: readonly string[]): Tool[] =>
  Object.entries(TOOLS)
    .filter(([name]) => names.includes(name))
    .map(([name, { description, required, optional = [] }]) => ({
      name,
      description,
      input_schema: {
        type: 'object',
        properties: Object.fromEntries([...required, ...optional].map((key) => [key, { type: 'string' }])),
        required: [...required],
      },
    }));

export function useTool(name: string, input: unknown, offered: readonly string[], world: World): string {
  const tool = offered.includes(name) ? TOOLS[name] : undefined;
  if (!tool) throw new Error(`No such tool: ${name}`);
  const strings = Object.fromEntries(Object.entries(input ?? {}).filter(([, value]) => typeof value === 'string'));
  const missing = tool.required.find((key) => !(key in strings));
  if (missing) throw new Error(`${missing} is required, as a string.`);
  return tool.use(strings as Input, world);
}
