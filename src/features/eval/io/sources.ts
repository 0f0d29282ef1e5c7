import validators from 'validators:../case-schema@evalSchemas';
import { basename, dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Repo } from '../../../core/run/code';
import { compact } from '../../../lib/list';
import { UsageError } from '../../../lib/problem/errors';
import { bodyText, readMarkdown } from '../../../lib/text/markdown';
import { pathWithin } from '../../../lib/text/paths';
import { readYaml } from '../../../lib/text/yaml';
import { readText, realPath } from '../../../system/files';
import { ignoredAmong } from '../../../system/models/ignored';
import { pluginRoot } from '../../../system/plugin/folders';
import type { SchemaName, Shaped } from '../case-schema';

const MAX_FOLDER_FILES = 500;

export const find = (folder: string, patterns: readonly string[], ignore: readonly string[] = []): string[] =>
  globSync([...patterns], {
    cwd: folder,
    dot: true,
    expandDirectories: false,
    caseSensitiveMatch: false,
    ignore: ['**/node_modules/**', '**/.git/**', ...ignore],
  }).sort();

export function checkedYaml<Name extends SchemaName>(path: string, yaml: string, name: Name, above = 0): Shaped<Name> {
  const { value, faults } = readYaml<Shaped<Name>>(yaml, validators[name]);
  if (value) return value;
  throw new UsageError(faults.map(({ line, message }) => `${path}:${line + above} ${message}.`).join('\n'));
}

export function textAt(path: string): string {
  const text = readText(path) ?? '';
  if (text.includes('\0')) throw new UsageError(`${path} is not UTF-8 text. Save it as UTF-8.`);
  return text;
}

/** A Markdown file's checked front matter, if it has any, and the text below. */
export function readWithFront<Name extends SchemaName>(
  path: string,
  name: Name,
): { front?: Shaped<Name>; body: string } {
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
