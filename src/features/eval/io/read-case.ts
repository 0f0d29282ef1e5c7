import { basename, dirname, join, resolve } from 'node:path';
import { messageOf, UsageError } from '../../../lib/problem/errors';
import { pathWithin } from '../../../lib/text/paths';
import { realPath } from '../../../system/files';
import type { CallPattern, Shaped } from '../case-schema';
import { checkedYaml, find, readWithFront, textAt } from './sources';

export type Grader = Shaped<'grader'> & { readonly name: string };

export interface Case extends Shaped<'prompt'> {
  readonly name: string;
  readonly folder: string;
  /** The files that its text came from. */
  readonly sources: readonly string[];
  readonly prompt: string;
  readonly context: NonNullable<Shaped<'caseFile'>['context']>;
  readonly graders: readonly Grader[];
}

const REQUIRED: Record<Grader['type'], readonly (keyof Grader)[]> = {
  regex: ['pattern'],
  tool_used: ['tool'],
  tool_order: ['before', 'after'],
  file_exists: ['path'],
  llm: ['criteria'],
  baseline: ['baseline_file'],
};

/** A prompt's leading `/skill`, if that is what it is, and the request after it. */
export function typedIn({ prompt }: Case): { name?: string; request: string } {
  const [, name, request = prompt] = prompt.match(/^\/(?:[\w-]+:)?([\w-]+)\s+(.+)/s) ?? [];
  return { ...(name && { name }), request };
}

export const callPattern = (pattern: CallPattern = ''): Exclude<CallPattern, string> =>
  typeof pattern === 'string' ? { tool: pattern } : pattern;

function checked(path: string, grader: Grader): Grader {
  const fault = (what: string): UsageError => new UsageError(`${path}: the grader ${grader.name} ${what}.`);
  const missing = REQUIRED[grader.type].find((key) => !grader[key]);
  if (missing) throw fault(`needs \`${missing}\``);
  if ((grader.min ?? 1) > (grader.max ?? Number.POSITIVE_INFINITY))
    throw fault('can never pass: min, which is 1 unless set, is over max');
  try {
    new RegExp(grader.pattern ?? '', grader.flags);
    for (const { input_match = '' } of [grader, callPattern(grader.before), callPattern(grader.after)])
      new RegExp(input_match);
  } catch (error) {
    throw fault(`has a bad pattern: ${messageOf(error)}`);
  }
  return grader;
}

/** As on the host, the body is the pattern or the criteria, and a file without front matter is only a note. */
function readGrader(path: string): Grader[] {
  const { front, body } = readWithFront(path, 'grader');
  if (!front) return [];
  const fromBody = front.type === 'regex' ? { pattern: body } : { criteria: body };
  return [checked(path, { name: basename(path).slice(0, -'.md'.length), ...fromBody, ...front })];
}

/** The folders at or below `root` that hold a case. A case's own fixtures are not searched. */
export function caseFolders(root: string, under: readonly string[] = ['']): string[] {
  const patterns = under.map((prefix) => `${prefix}**/{case.yaml,prompt.md}`);
  const folders = new Set(find(root, patterns, ['**/evals/results/**']).map((file) => dirname(join(root, file))));
  const isInside = (folder: string): boolean =>
    folder.length > root.length && (folders.has(dirname(folder)) || isInside(dirname(folder)));
  return [...folders].filter((folder) => !isInside(folder));
}

/** A case is `case.yaml`, or `prompt.md` with `graders/*.md`, or both. */
export function readCase(folder: string): Case {
  const paths = (pattern: string): string[] => find(folder, [pattern]).map((name) => join(folder, name));
  const [[yamlPath], [promptPath], graderPaths] = [paths('case.yaml'), paths('prompt.md'), paths('graders/*.md')];
  const file = yamlPath ? checkedYaml(yamlPath, textAt(yamlPath), 'caseFile') : {};
  const { execution, context = {}, graders: inline = [], ...about } = file;
  const { front, body = '' } = promptPath ? readWithFront(promptPath, 'prompt') : {};
  const graders = [
    ...inline.map((grader, n) => checked(yamlPath ?? folder, { name: `${grader.type}-${n + 1}`, ...grader })),
    ...graderPaths.flatMap(readGrader),
  ];
  const prompt = body || (execution?.prompt ?? '').trim();
  const lacks = (what: string): UsageError => new UsageError(`The case in ${folder} has no ${what}.`);
  if (prompt === '') throw lacks("prompt. Write the user's request in prompt.md");
  if (graders.length === 0) throw lacks('grader. Add graders/NAME.md, with `type:` in its front matter');
  const outside = context.add_dirs?.find((name) => !pathWithin(realPath(folder), realPath(resolve(folder, name))));
  if (outside !== undefined)
    throw new UsageError(`${yamlPath}: ${outside} in add_dirs is not inside the case's folder.`);
  const sources = [yamlPath ?? [], promptPath ?? [], graderPaths].flat();
  return { name: basename(folder), ...about, ...execution, ...front, folder, sources, prompt, context, graders };
}
