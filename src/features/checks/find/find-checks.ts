import { posix } from 'node:path';
import type { NamedCheck } from '../../../core/checks/records';
import type { Settings } from '../../../core/settings/settings';
import { type Ecosystem, type Found, type Job, provesNothing } from './ecosystem';
import { cmake, ctest, ECOSYSTEMS } from './ecosystems';
import { type Folder, type ProjectFiles, remembered, rootFolder } from './folder';
import { python } from './python';
import { inCi, inInstructions, type Stated } from './stated';
import { expand, recipeFor, tasks } from './tasks';

interface Project {
  readonly folder: Folder;
  readonly ecosystem: Ecosystem;
  readonly test: Found | undefined;
}

/** What a manifest in here describes is test data or a dependency. */
const NOT_OURS = /(^|\/)(node_modules|vendor|_*fixtures?_*|testdata|templates?)(\/|$)/;
const HELPERS = /^(tests?|e2e|scripts?|tools?|android|ios)$/i;
const MOST_PROJECTS = 8;

function isInstalled({ command, folder }: Found): boolean {
  const program = /\bctest\b/.exec(command)?.[0] ?? command.replace(/^(\w+=\S* +)+/, '').split(' ')[0] ?? '';
  return program.includes('/') ? Boolean(folder.has(program)) : folder.onPath(program);
}

/** Beside another manifest, a package.json mostly serves assets, so it needs far more code to be the main one. */
const size = remembered(
  ({ folder, ecosystem }: Project) => folder.count(ecosystem.code) / (ecosystem.name === 'node' ? 3 : 1),
);
const usable = ({ test }: Project): number => (test ? 1 + Number(isInstalled(test)) : 0);

/** The plainest stated command for a project's job. One that shows no ecosystem is the main project's. */
function pick(all: readonly Stated[], { folder, ecosystem }: Project, job: Job, main: boolean): Stated | undefined {
  const fits = (each: Stated): boolean =>
    each.ecosystem ? each.ecosystem === ecosystem || (ecosystem === tasks && !each.needsManifest) : main;
  return all
    .filter((each) => each.job === job && each.folder === folder && fits(each))
    .sort((a, b) => a.rank - b.rank || Number(isInstalled(b)) - Number(isInstalled(a)))[0];
}

const fromInstructions = (project: Project, job: Job, main: boolean): Stated | undefined =>
  pick(project.folder.upward().flatMap(inInstructions), project, job, main);

/** Prose often gives only a runner's name, and leaves out the build, the environment or the rest of a workspace. */
function withFullCommand(said: Stated, { folder, ecosystem, test }: Project): Found {
  if (!test) return said;
  if (ecosystem === cmake && said.needsManifest) {
    const line = /\bcmake (?!--build).*/.exec(folder.upward().at(-1)?.text(said.source) ?? '')?.[0];
    return { ...said, command: ctest(folder, line?.match(/(?<= )-D\w+=[\w.-]+/g) ?? []) };
  }
  const runsIt = expand(folder, test.command).some((part) => part.split(/[ /]/).includes(said.command));
  const named = runsIt || (said.needsManifest && /^(meson|cargo test$)/.test(said.command));
  return named ? { ...said, command: test.command } : said;
}

function testOf(project: Project, main: boolean): Found | undefined {
  const { folder, test } = project;
  const said = fromInstructions(project, 'test', main);
  if (said) return withFullCommand(said, project);
  if (test && !test.guess) return test;
  const recipe = main ? tasks.test(folder, '') : undefined;
  const deploys =
    recipe && project.ecosystem !== tasks && expand(folder, recipe.command).some((part) => part.startsWith('docker'));
  if (recipe && !deploys && (!test || isInstalled(recipe))) return recipe;
  const ci = pick(inCi(folder.upward().at(-1) ?? folder), project, 'test', main);
  return ci && (!test || isInstalled(ci)) ? withFullCommand(ci, project) : test;
}

/** The projects whose manifests are in this folder, the main one first. */
const projectsIn = remembered((folder: Folder): readonly Project[] => {
  if (NOT_OURS.test(folder.dir)) return [];
  const all = ECOSYSTEMS.flatMap((ecosystem): Project[] => {
    const manifest = folder.find(ecosystem.manifest);
    return manifest ? [{ folder, ecosystem, test: ecosystem.test(folder, manifest) }] : [];
  }).sort((a, b) => size(b) - size(a) || usable(b) - usable(a));
  // A second way to build the same code is no second suite.
  const distinct = all.filter(
    (one, at) =>
      at === 0 ||
      (all.find(({ ecosystem }) => ecosystem.code === one.ecosystem.code) === one &&
        !(all[0]?.test && (one.ecosystem.name === 'bazel' || (one.ecosystem === cmake && size(one) === 0)))),
  );
  const alone = !folder.upward().some((each) => ECOSYSTEMS.some(({ manifest }) => each.find(manifest)));
  if (alone && (folder.dir === '.' || folder.find(tasks.manifest))) {
    const loose = folder.dir === '.' && folder.has('tests', 'test');
    const test = python.test(folder, loose || (folder.find(/test.*\.py$/) ?? ''));
    distinct.push({ folder, ecosystem: test ? python : tasks, test: test && { ...test, guess: true } });
  }
  return distinct.map((each, at) => ({ ...each, test: testOf(each, at === 0) }));
});

const projectsAbove = (folder: Folder): Project[] => folder.upward().slice(1).flatMap(projectsIn);

/** The projects whose suites cover this folder's: its own, or those of its workspace. */
const testedIn = remembered((folder: Folder): Project[] =>
  projectsIn(folder)
    .map((project) => {
      const owner = project.ecosystem.owner?.(folder);
      const whole = owner && projectsIn(owner).find((each) => each.ecosystem === project.ecosystem && each.test);
      const above = projectsAbove(folder);
      // Instructions in a folder with no code of its own speak for everything below it.
      return above.find((each) => each.ecosystem === tasks && fromInstructions(each, 'test', true)) ?? whole ?? project;
    })
    .filter(({ test }) => test),
);

const below = (folder: Folder, levels: number): Project[] =>
  (levels > 0 ? folder.children().slice(0, 60) : []).flatMap((each) =>
    testedIn(each).length > 0 ? testedIn(each) : below(each, levels - 1),
  );

/** Whether a project in a folder of the main one is a part of the product with tests of its own. */
const isPart = ({ folder, ecosystem }: Project): boolean =>
  !HELPERS.test(posix.basename(folder.dir)) && (ecosystem.name === 'cargo' || folder.count(/test|spec/i) > 0);

/** The nearest projects with tests, the main one first: at or above a folder, or else below it. */
function nearestProjects(from: Folder): Project[] {
  const suites = from.upward().map(testedIn);
  const own = suites.find((some) => some.length > 0) ?? [];
  const [main] = own;
  const others = below(main?.folder ?? from, main ? 1 : 3)
    .filter((each) => !own.some(({ ecosystem }) => ecosystem === each.ecosystem))
    .filter((each) => !main || isPart(each))
    .sort((a, b) => size(b) - size(a));
  // A package.json at the top may be there only for the front end of a project in a folder below it.
  const outgrown = main?.ecosystem.name === 'node' && main.folder === from && others[0] && size(others[0]) > size(main);
  return [...new Set(outgrown ? [...others, ...own] : [...own, ...others])].slice(0, MOST_PROJECTS);
}

/** The projects whose tests a change to this file calls for. */
function touchedBy(root: Folder, path: string): Project[] {
  const name = posix.basename(path);
  const above = root.at(posix.dirname(path)).upward().flatMap(testedIn);
  const own = above.find(
    ({ ecosystem }) => ecosystem.code.test(name) || (ecosystem !== tasks && ecosystem.manifest.test(name)),
  );
  const nearest = own ?? above[0];
  if (!nearest) return [];
  // Native code in a Python, Ruby or Node project is mostly tested through that language.
  const host = /^(cargo|cmake|meson)$/.test(nearest.ecosystem.name) ? testedIn(nearest.folder)[0] : undefined;
  return host ? [host, nearest] : [nearest];
}

/** A lint or type check. A workspace member with none of its own has the workspace's. */
function quickCheck(project: Project, job: 'lint' | 'types'): Found | undefined {
  const { folder, ecosystem } = project;
  const main = projectsIn(folder)[0] === project;
  const own =
    fromInstructions(project, job, main) ?? (ecosystem === tasks ? recipeFor(folder, job) : ecosystem[job]?.(folder));
  const above = projectsAbove(folder).find((each) => each.ecosystem === ecosystem);
  return own ?? (above && quickCheck(above, job));
}

/** A check as the files name it, before its scripts are opened. */
type FoundCheck = Pick<NamedCheck, 'name' | 'kind' | 'command' | 'dir' | 'source'>;

export interface Search {
  /** The folder that the work is done in, from the git root. */
  readonly from: string;
  /** The paths that the work changed, from the git root. */
  readonly changed: readonly string[];
  readonly settings: Partial<Pick<Settings, 'testCommand' | 'checks'>>;
}

const QUICK_NAME = /lint|type|format|fmt|style|\b(vet|clippy|mypy|pyright|ruff|tsc)\b/i;

/** The main project's checks have the plain names. No name depends on what changed, so a run can keep it. */
function nameOf(job: Job, { folder, ecosystem }: Project, main: Project | undefined): string {
  if (folder === main?.folder && ecosystem === main.ecosystem) return job;
  const first = folder.dir !== '.' && projectsIn(folder)[0]?.ecosystem === ecosystem;
  return [job, folder.dir !== '.' && folder.dir, !first && ecosystem.name].filter(Boolean).join(':');
}

function discover(files: ProjectFiles, { from, changed }: Search, jobs: readonly Job[]): FoundCheck[] {
  const root = rootFolder(files);
  const here = root.at(from || '.');
  const tested = nearestProjects(here);
  const near = tested.length > 0 ? tested : here.upward().flatMap(projectsIn).slice(0, 1);
  const touched = new Set(changed.flatMap((path) => touchedBy(root, path)));
  const inOrder = new Set([...near.filter((each) => touched.has(each)), ...touched]);
  const checks = jobs.flatMap((job) =>
    (touched.size > 0 ? [...inOrder] : near).flatMap((project): FoundCheck[] => {
      const check = job === 'test' ? project.test : quickCheck(project, job);
      if (!check) return [];
      const { command, source, folder } = check;
      const name = nameOf(job, { ...project, folder }, near[0]);
      return [{ name, kind: job === 'test' ? 'test' : 'quick', command, dir: folder.dir, source }];
    }),
  );
  return checks.filter((one) => one === checks.find(({ command, dir }) => command === one.command && dir === one.dir));
}

/** The project's checks, tests first. Runs nothing. */
export function findChecks(files: ProjectFiles, search: Search): FoundCheck[] {
  const { testCommand, checks = {} } = search.settings;
  const set = Object.entries({ ...(testCommand && { test: testCommand }), ...checks }).map(([name, command]) => {
    const kind: FoundCheck['kind'] = QUICK_NAME.test(name) ? 'quick' : 'test';
    return { name, kind, command, dir: '.', source: 'settings' };
  });
  const tests = set.filter(({ kind }) => kind === 'test');
  // A `checks` setting that has tests is the whole list.
  const rest = tests.some(({ name }) => name in checks)
    ? []
    : discover(files, search, tests.length > 0 ? ['lint', 'types'] : ['test', 'lint', 'types']);
  const all = [...set, ...rest.filter(({ name }) => !set.some((each) => each.name === name))];
  return all
    .filter(({ command }) => command !== 'off' && !provesNothing(command))
    .sort((a, b) => Number(a.kind === 'quick') - Number(b.kind === 'quick'));
}
