import { dirname, posix, resolve } from 'node:path';
import type { Repo } from '../../../core/run/code';
import { compact } from '../../../lib/list';
import { UsageError } from '../../../lib/problem';
import { pathWithin } from '../../../lib/text/paths';
import { redact } from '../../../lib/text/redact';
import { modelId } from '../../../system/models/model-settings';
import { BOOTSTRAP } from '../../playbooks/read-entry';
import { absolute, isSupported, PROJECT } from './candidate';
import type { Pairing } from './select';
import {
  type Case,
  callPattern,
  caseFolders,
  type Grader,
  isSkillFile,
  nameOf,
  readFolder,
  readSkill,
  type Skill,
  sendable,
  typedIn,
} from './sources';

/** All that a candidate is given. Nothing in it names the case, its graders or the other arm. */
export interface Setup {
  readonly model: string;
  readonly system: string;
  readonly prompt: string;
  readonly tools: readonly string[];
  /** By absolute path. */
  readonly files: Readonly<Record<string, string>>;
  /** The text that loading each skill gives. */
  readonly skills: Readonly<Record<string, string>>;
  readonly maxTurns: number;
}

export type Arm = 'with' | 'without';

export interface Trial {
  readonly case: Case;
  readonly skill: string;
  readonly runs: number;
  /** A case that asks only whether the skill is loaded has no control: a skill that is absent cannot be. */
  readonly arms: readonly (readonly [Arm, Setup])[];
  readonly warnings: readonly string[];
}

interface Choices {
  readonly repo: Repo | undefined;
  readonly model: string | undefined;
  readonly defaultModel: string;
  readonly runs: number | undefined;
}

export const SKILLS_HOME = '/home/dev/.claude/skills';

const DEFAULT_RUNS = 5;
const DEFAULT_TURNS = 10;
const AGENT = `You are a coding agent, working with a developer on their project in ${PROJECT}.`;
const GIVEAWAY = /\b(evals?|evaluation|rubric|grader|graded|being tested|this is a test)\b/i;

const toolsOf = ({ tool, before, after }: Grader): string[] =>
  compact([tool, callPattern(before).tool, callPattern(after).tool]);

const watchesSkill = (grader: Grader): boolean => toolsOf(grader).includes('Skill');

/** It says whether the skill was used, which is no measure of the outcome and means nothing in the control. */
export const isIndicator = (grader: Grader): boolean =>
  grader.arm === 'with-only' || (grader.arm !== 'both' && watchesSkill(grader));

/** What the case needs that only the host's own runner has. */
export const hostOnlyNeed = ({ context, graders }: Case): string | undefined =>
  compact([
    context.scaffold_script && 'scaffold_script',
    context.history_file && 'history_file',
    ...graders.flatMap((grader) => [
      grader.type === 'baseline' && 'a baseline grader',
      [grader.target, grader.focus].includes('mock_calls') && 'mock_calls',
      ...toolsOf(grader).map((name) => !isSupported(name) && `the ${name} tool`),
    ]),
  ])[0];

const loaded = ({ name, body }: Skill): string =>
  `Base directory for this skill: ${SKILLS_HOME}/${name}\n\n${body.replaceAll('$ARGUMENTS', '')}`;

function listing(skills: readonly Skill[]): string {
  const lines = skills.map(({ name, description }) => `\n- ${name}: ${description}`).join('');
  return lines && `These skills are available through the Skill tool:${lines}`;
}

const filesUnder = (folder: string, files: readonly [string, string][]): [string, string][] =>
  files.map(([file, text]) => [posix.join(folder, file), redact(text)]);

/** What the skill's folder holds beside it. A case kept there would show the candidate its graders. */
function sideFilesOf(repo: Repo | undefined, path: string): [string, string][] {
  if (!isSkillFile(path)) return [];
  const folder = dirname(path);
  const cases = caseFolders(folder);
  return readFolder(repo, folder, ['evals/**', 'SKILL.md']).filter(
    ([file]) => !cases.some((each) => pathWithin(each, resolve(folder, file))),
  );
}

export function trialOf({ case: each, skill: path, draft, beside }: Pairing, choices: Choices): Trial {
  const { repo } = choices;
  const own = [draft, ...each.sources];
  const allowed = sendable(repo, own);
  const ignored = own.find((file) => !allowed.includes(file));
  if (ignored) throw new UsageError(`git ignores ${ignored}, and ignored files are never sent. Move or un-ignore it.`);
  const skill = { ...readSkill(draft), name: readSkill(path).name };
  const { name: first, request } = typedIn(each);
  const typed = first === skill.name || first === nameOf(path);
  // Where a grader watches the Skill tool, the candidate has to choose the skill. Otherwise it is loaded already.
  const chooses = each.graders.some(watchesSkill) && !typed;
  const others = chooses ? sendable(repo, beside).map(readSkill) : [];
  const fixtures = (each.context.add_dirs ?? []).flatMap((name) =>
    filesUnder(absolute(name), readFolder(repo, resolve(each.folder, name))),
  );
  const sideFiles = filesUnder(`${SKILLS_HOME}/${skill.name}`, sideFilesOf(repo, isSkillFile(draft) ? draft : path));
  const asked = each.allowed_tools ?? [];
  const reading = fixtures.length + sideFiles.length > 0 ? ['Read', 'Glob', 'Grep'] : [];
  const tools = [...reading, ...asked.filter((name) => isSupported(name) && name !== 'Skill')];

  function setup(arm: Arm): Setup {
    const present = arm === 'with' ? [skill] : [];
    const listed = chooses ? [...others, ...present].filter(({ listed }) => listed) : [];
    listed.sort((a, b) => a.name.localeCompare(b.name));
    const system = [
      AGENT,
      each.append_system_prompt,
      others.find(({ name }) => name === BOOTSTRAP)?.body,
      listing(listed),
      ...(chooses ? [] : present.map(loaded)),
    ];
    return {
      model: modelId(choices.model ?? each.model ?? choices.defaultModel),
      system: redact(compact(system).join('\n\n')),
      prompt: redact(typed ? request : each.prompt),
      tools: listed.length > 0 ? ['Skill', ...tools] : tools,
      files: Object.fromEntries([...fixtures, ...(arm === 'with' ? sideFiles : [])]),
      skills: Object.fromEntries(listed.map((one) => [one.name, redact(loaded(one))])),
      maxTurns: each.max_turns ?? DEFAULT_TURNS,
    };
  }

  const arms: Arm[] = each.graders.every(isIndicator) ? ['with'] : ['with', 'without'];
  const giveaway = each.prompt.match(GIVEAWAY)?.[0];
  return {
    case: each,
    skill: skill.name,
    runs: choices.runs ?? each.runs ?? DEFAULT_RUNS,
    arms: arms.map((arm) => [arm, setup(arm)]),
    warnings: [
      ...(giveaway ? [`its prompt says "${giveaway}", which may tell the candidate that it is being tested`] : []),
      ...asked.filter((name) => !isSupported(name)).map((name) => `it runs here without the ${name} tool`),
    ],
  };
}
