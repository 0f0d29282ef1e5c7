import { basename, dirname, join } from 'node:path';
import type { SkillFront } from './case-schema';
import { find, readFronted } from './sources';

export interface Skill {
  readonly name: string;
  readonly path: string;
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
  const { front = {}, body } = readFronted<SkillFront>(path, 'skill');
  const { name = nameOf(path), description = '' } = front;
  return { name, path, description, body, listed: !front['disable-model-invocation'] };
}

/** The files of the skills that a project, a plugin or a skill's own folder holds, by their folders' names. */
export const skillFiles = (root: string): Map<string, string> =>
  new Map(
    find(root, ['SKILL.md', ...SKILL_FOLDERS.map((folder) => `${folder}/*/SKILL.md`)])
      .map((name) => join(root, name))
      .map((path) => [nameOf(path), path]),
  );
