import validators from 'validators:../case-schema@evalSchemas';
import { basename, dirname, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Repo } from '../../../core/run/code';
import { compact } from '../../../lib/list';
import { messageOf, UsageError } from '../../../lib/problem';
import { bodyText, readMarkdown } from '../../../lib/text/markdown';
import { pathWithin } from '../../../lib/text/paths';
import { readYaml } from '../../../lib/text/yaml';
import { readText, realPath } from '../../../system/files';
import { ignoredAmong } from '../../../system/models/ignored';
import { pluginRoot } from '../../../system/plugin/folders';
import type { CallPattern, SchemaName, Shaped } from '../case-schema';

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

const MAX_FOLDER_FILES = 500;

export const find = (folder: string, patterns: readonly string[], ignore: readonly string[] = []): string[] =>
  globSync([...patterns], {
    cwd: folder,
    dot: true,
    expandDirectories: false,
    caseSensitiveMatch: false,
    ignore: ['**/node_modules/**', '**/.git/**', ...ignore],
  }).sort();

function checkedYaml<Name extends SchemaName>(path: string, yaml: string, name: Name, above = 0): Shaped<Name> {
  const { value, faults } = readYaml<Shaped<Name>>(yaml, validators[name]);
  if (value) return value;
  throw new UsageError(faults.map(({ line, message }) => `${path}:${line + above} ${message}.`).join('\n'));
}

function textAt(path: string): string {
  const text = readText(path) ?? '';
  if (text.includes('\0')) throw new UsageError(`${path} is not UTF-8 text. Save it as UTF-8.`);
  return text;
}

/** A Markdown file's checked front matter, if it has any, and the text below. */
function readWithFront<Name extends SchemaName>(path: string, name: Name): { front?: Shaped<Name>; body: string } {
  const markdown = readMarkdown(textAt(path));
  const [{ frontMatter }, body] = [markdown, bodyText(markdown)];
  return frontMatter === undefined ? { body } : { front: checkedYaml(path, frontMatter, name, 1), body };
}

/** The files that the project's ignore rules let out. Pawl's own may be installed under an ignored folder. */
export function sendable(repo: Repo | undefined, paths: readonly string[]): string[] {
  if (!repo) return [...paths];
  const inner = paths.map(realPath).map((path) => (pathWithin(pluginRoot, path) ? '' : pathWithin(repo.root, path)));
  const ignored = ignoredAmong(repo.root, compact(inner));
  return paths.filter((_, n) => !ignored.has(inner[n] ?? ''));
}

/** The text files in a folder, by their paths from it. Ignored files, and links that lead out of it, are left out. */
export function readFolder(repo: Repo | undefined, folder: string, ignore: readonly string[] = []): [string, string][] {
  const inside = find(folder, ['**'], ignore)
    .map((name) => join(folder, name))
    .filter((path) => pathWithin(realPath(folder), realPath(path)));
  const paths = sendable(repo, inside);
  if (paths.length > MAX_FOLDER_FILES) throw new UsageError(`${folder} holds over ${MAX_FOLDER_FILES} files. Trim it.`);
  return paths.flatMap((path) => {
    const text = readText(path) ?? '';
    return text.includes('\0') ? [] : [[pathWithin(folder, path) ?? path, text]];
  });
}

export interface Skill {
  readonly name: string;
  readonly description: string;
  /** The model is shown its description, and may load it. */
  readonly listed: boolean;
  readonly body: string;
}

/** Where hosts and plugins keep skills. */
export const SKILL_FOLDERS = ['skills', '.claude/skills', '.cursor/skills', '.agents/skills'];

export const nameOf = (skillFile: string): string => basename(dirname(skillFile));

export const isSkillFile = (path: string): boolean => /^skill\.md$/i.test(basename(path));

export function readSkill(path: string): Skill {
  const { front = {}, body } = readWithFront(path, 'skill');
  const { name = nameOf(path), description = '' } = front;
  return { name, description, body, listed: !front['disable-model-invocation'] };
}

/** The files of the skills that a project, a plugin or a skill's own folder holds, by their folders' names. */
export const skillFiles = (root: string): Map<string, string> =>
  new Map(
    find(root, ['SKILL.md', ...SKILL_FOLDERS.map((folder) => `${folder}/*/SKILL.md`)])
      .map((name) => join(root, name))
      .map((path) => [nameOf(path), path]),
  );
