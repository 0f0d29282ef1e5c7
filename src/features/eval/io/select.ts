import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { uniqueBy } from '../../../lib/list';
import { UsageError } from '../../../lib/problem';
import { didYouMean } from '../../../lib/text/nearest';
import { isFile } from '../../../system/files';
import { pluginRoot } from '../../../system/plugin/folders';
import {
  type Case,
  caseFolders,
  find,
  isSkillFile,
  nameOf,
  readCase,
  SKILL_FOLDERS,
  skillFiles,
  typedIn,
} from './sources';

/** A case, and the file of the skill that it is about. */
interface Found {
  readonly case: Case;
  readonly skill: string | undefined;
}

export interface Pairing extends Found {
  readonly skill: string;
  /** The wording that is tried under the skill's name. */
  readonly draft: string;
  /** The skills installed beside it, which compete to be loaded. */
  readonly beside: readonly string[];
}

type Places = Readonly<Record<'cwd' | 'project' | 'home', string>>;

const CASE_FOLDERS = ['', '.claude/', '.cursor/', 'plugins/*/', ...SKILL_FOLDERS.map((name) => `${name}/*/`)].map(
  (prefix) => `${prefix}evals/`,
);

const HOW_TO = 'A case is evals/SKILL/CASE/prompt.md, with graders/NAME.md beside it.';

const casesIn = (root: string): string[] => caseFolders(root, CASE_FOLDERS);
const rootsOf = ({ project, home }: Places): string[] => [project, home, pluginRoot];

/** The project, plugin or skill whose `evals` folder holds the case. */
function ownerOf(folder: string): string {
  const parts = folder.split(sep);
  return parts.includes('evals') ? parts.slice(0, parts.lastIndexOf('evals')).join(sep) : dirname(folder);
}

const expects = ({ graders }: Case, skill: string): boolean =>
  graders.some(
    ({ tool, input_match }) =>
      tool === 'Skill' && input_match && new RegExp(input_match).test(JSON.stringify({ skill })),
  );

function withSkill(folder: string, places: Places): Found {
  const each = readCase(folder);
  const own = skillFiles(ownerOf(folder));
  const names = [typedIn(each).name ?? '', ...(each.tags ?? []), ...relative(ownerOf(folder), folder).split(sep)];
  const named = (skills: ReadonlyMap<string, string>): string[] => names.flatMap((name) => skills.get(name) ?? []);
  const skill =
    named(own)[0] ??
    [...own].find(([name]) => expects(each, name))?.[1] ??
    rootsOf(places).flatMap((root) => named(skillFiles(root)))[0] ??
    (own.size === 1 ? [...own.values()][0] : undefined);
  return { case: each, skill };
}

function skillAt(path: string): string | undefined {
  if (isFile(path)) return isSkillFile(path) ? path : undefined;
  return existsSync(path) ? find(path, ['SKILL.md']).map((name) => join(path, name))[0] : undefined;
}

/** The cases of that skill, or the case of that name, from the first root that has any. */
function byName(name: string, roots: readonly string[], places: Places): Found[] {
  for (const root of roots) {
    const found = casesIn(root)
      .map((folder) => withSkill(folder, places))
      .filter(({ skill, case: each }) => each.name === name || (skill && nameOf(skill) === name));
    if (found.length > 0) return found;
  }
  const names = roots.flatMap((root) => [...skillFiles(root).keys()]);
  if (names.includes(name)) throw new UsageError(`The skill ${name} has no cases. ${HOW_TO}`);
  throw new UsageError(`There is no skill, case or folder named ${name}.${didYouMean(name, names)}`);
}

function ofSkillFile(skill: string, places: Places): Found[] {
  const folder = dirname(skill);
  const own = caseFolders(folder).map(readCase);
  // Its plugin's or its project's `evals` may hold them instead.
  const roots = [...['.', '../..', '../../..'].map((up) => resolve(folder, up)), places.project, pluginRoot];
  const cases = own.length > 0 ? own : byName(nameOf(skill), roots, places).map((found) => found.case);
  return cases.map((each) => ({ case: each, skill }));
}

function ofTarget(target: string, places: Places): Found[] {
  const path = resolve(places.cwd, target);
  const skill = skillAt(path);
  if (skill) return ofSkillFile(skill, places);
  if (existsSync(path)) {
    const folder = isFile(path) ? dirname(path) : path;
    const usual = casesIn(folder);
    const folders = usual.length > 0 ? usual : caseFolders(folder);
    if (folders.length > 0) return folders.map((each) => withSkill(each, places));
    if (!/^[\w-]+$/.test(target)) throw new UsageError(`There are no cases in ${target}. ${HOW_TO}`);
  }
  return byName(target.replace(/^\/?pawl:/, ''), rootsOf(places), places);
}

function everything(places: Places): Found[] {
  const folders = [places.project, places.cwd, pluginRoot].map(casesIn).find((each) => each.length > 0);
  if (!folders) throw new UsageError(`There are no cases here. ${HOW_TO}`);
  return folders.map((folder) => withSkill(folder, places));
}

export function selectCases(targets: readonly string[], places: Places, draftAt: string | undefined): Pairing[] {
  const given = draftAt === undefined ? undefined : resolve(places.cwd, draftAt);
  const draft = given && (isFile(given) ? given : skillAt(given));
  if (given && !draft) throw new UsageError(`${draftAt} is neither a file nor a folder with a SKILL.md.`);
  const chosen = targets.length > 0 ? targets.flatMap((target) => ofTarget(target, places)) : everything(places);
  return uniqueBy(chosen, (found) => found.case.folder).map(({ case: each, skill = draft }) => {
    const remedy = 'Give it `tags: [SKILL]`, or pass --skill PATH.';
    if (!skill) throw new UsageError(`The case in ${each.folder} names no skill. ${remedy}`);
    const beside = [...skillFiles(ownerOf(each.folder)).values()].filter((path) => nameOf(path) !== nameOf(skill));
    return { case: each, skill, beside, draft: draft || skill };
  });
}
