import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { pluginRoot } from '../plugin/folders';
import { UsageError } from '../problem/errors';
import { isFile } from '../text/files';
import { didYouMean } from '../text/nearest';
import { type Case, caseFolders, readCase } from './read-case';
import { SKILL_FOLDERS, skillFiles } from './skills';
import { find } from './sources';

/** A case, and the file of the skill that it is about. */
export interface Pairing {
  readonly case: Case;
  readonly skill: string;
  /** The skills installed beside it, which compete to be loaded. */
  readonly beside: readonly string[];
}

export interface Places {
  readonly cwd: string;
  readonly project: string;
  readonly home: string;
}

const CASE_FOLDERS = ['', '.claude/', '.cursor/', 'plugins/*/', ...SKILL_FOLDERS.map((name) => `${name}/*/`)].map(
  (prefix) => `${prefix}evals/`,
);

const HOW_TO = 'A case is evals/SKILL/CASE/prompt.md, with graders/NAME.md beside it.';

const casesIn = (root: string): string[] => caseFolders(root, CASE_FOLDERS);
const nameOf = (skillFile: string): string => basename(dirname(skillFile));

/** The project, plugin or skill whose `evals` folder holds the case. */
function ownerOf(folder: string): string {
  const parts = folder.split(sep);
  return parts.includes('evals') ? parts.slice(0, parts.lastIndexOf('evals')).join(sep) : dirname(folder);
}

/** The names that a case gives for its skill, the most direct first. */
function namesIn({ typed, tags = [], folder }: Case): string[] {
  return [...(typed ? [typed] : []), ...tags, ...relative(ownerOf(folder), folder).split(sep)];
}

function skillOf(each: Case, own: ReadonlyMap<string, string>, { project, home }: Places): string | undefined {
  const named = (skills: ReadonlyMap<string, string>) => namesIn(each).flatMap((name) => skills.get(name) ?? [])[0];
  const expected = [...own].find(([name]) =>
    each.graders.some(
      ({ tool, input_match }) =>
        tool === 'Skill' && input_match && new RegExp(input_match).test(JSON.stringify({ skill: name })),
    ),
  );
  return (
    named(own) ??
    expected?.[1] ??
    [project, home, pluginRoot].flatMap((root) => named(skillFiles(root)) ?? [])[0] ??
    (own.size === 1 ? [...own.values()][0] : undefined)
  );
}

export function selectCases(targets: readonly string[], places: Places, given: string | undefined): Pairing[] {
  const { cwd, project, home } = places;
  const known = new Map<string, Map<string, string>>();
  const skillsAt = (root: string) => known.get(root) ?? known.set(root, skillFiles(root)).get(root) ?? new Map();
  const pair = (folder: string) => {
    const [each, own] = [readCase(folder), skillsAt(ownerOf(folder))];
    return { case: each, skill: skillOf(each, own, places), beside: [...own.values()] };
  };
  const skillAt = (path: string): string | undefined =>
    isFile(path)
      ? /^skill\.md$/i.test(basename(path))
        ? path
        : undefined
      : find(path, ['SKILL.md']).map((name) => join(path, name))[0];
  const givenPath = given === undefined ? undefined : resolve(cwd, given);
  if (givenPath && !existsSync(givenPath)) throw new UsageError(`${given} does not exist.`);
  const draft = givenPath && (isFile(givenPath) ? givenPath : skillAt(givenPath));
  if (givenPath && !draft) throw new UsageError(`${given} holds no SKILL.md.`);

  function ofSkill(name: string, roots: readonly string[]) {
    for (const root of roots) {
      const all = casesIn(root).map(pair);
      const found = all.filter(({ skill, case: each }) => each.name === name || (skill && nameOf(skill) === name));
      if (found.length > 0) return found;
    }
    const names = roots.flatMap((root) => [...skillsAt(root).keys()]);
    if (names.includes(name)) throw new UsageError(`The skill ${name} has no cases. ${HOW_TO}`);
    throw new UsageError(`There is no skill, case or folder named ${name}.${didYouMean(name, names)}`);
  }

  function ofTarget(target: string) {
    const path = resolve(cwd, target);
    const exists = existsSync(path);
    const skill = exists ? skillAt(path) : undefined;
    if (skill) {
      const own = casesIn(dirname(skill)).map(pair);
      const above = ['..', '../..', '../../..'].map((up) => resolve(dirname(skill), up));
      const found = own.length > 0 ? own : ofSkill(nameOf(skill), [dirname(skill), ...above, project, pluginRoot]);
      return found.map((pairing) => ({ ...pairing, skill }));
    }
    const folder = isFile(path) ? dirname(path) : path;
    const folders = exists ? [casesIn(folder), caseFolders(folder)].find((each) => each.length > 0) : undefined;
    if (folders) return folders.map(pair);
    if (exists && !/^[\w-]+$/.test(target)) throw new UsageError(`There are no cases in ${target}. ${HOW_TO}`);
    return ofSkill(target.replace(/^\/?pawl:/, ''), [project, home, pluginRoot]);
  }

  const everything = () => ([project, cwd, pluginRoot].map(casesIn).find((each) => each.length > 0) ?? []).map(pair);
  const chosen = targets.length > 0 ? targets.flatMap(ofTarget) : everything();
  if (chosen.length === 0) throw new UsageError(`There are no cases here. ${HOW_TO}`);
  return [...new Map(chosen.map((each) => [each.case.folder, each])).values()].map((pairing) => {
    const skill = draft ?? pairing.skill;
    if (!skill)
      throw new UsageError(
        `The case in ${pairing.case.folder} names no skill. Give it \`tags: [SKILL]\`, or pass --skill PATH.`,
      );
    return {
      ...pairing,
      skill,
      beside: pairing.beside.filter((path) => path !== pairing.skill && nameOf(path) !== nameOf(skill)),
    };
  });
}
