import { posix } from 'node:path';
import type { Stated } from './commands';
import type { Ecosystem, Found, Job } from './ecosystem';
import { ECOSYSTEMS } from './ecosystems';
import { ASIDE, type Folder } from './folder';
import { cmake, ctest, meson } from './native';
import { python } from './python';
import { inCi, instructed } from './stated';
import { recipeFor, tasks } from './tasks';

export interface Project {
  readonly folder: Folder;
  readonly ecosystem: Ecosystem;
  readonly test: Found | undefined;
}

/** What a manifest in here describes is test data or a dependency. */
const NOT_OURS = /(^|\/)(node_modules|vendor|_*fixtures?_*|testdata|templates?)(\/|$)/;
const MOST_BELOW = 8;
const LEVELS_BELOW = 3;

const programOf = (command: string): string => /(ctest|meson) /.exec(command)?.[1] ?? command.split(' ')[0] ?? '';
const isInstalled = ({ command, folder }: Found): boolean => {
  const program = programOf(command.replace(/^(\w+=\S* +)+/, ''));
  return program.includes('/') ? Boolean(folder.has(program)) : folder.onPath(program);
};

/** The projects of one repository, each read when it is first asked for. */
export class Projects {
  readonly #known = new Map<Folder, readonly Project[]>();
  readonly #instructions = new Map<Folder, readonly Stated[]>();
  #ci: readonly Stated[] | undefined;

  #instructed(folder: Folder): Stated[] {
    return folder.upward().flatMap((each) => {
      if (!this.#instructions.has(each)) this.#instructions.set(each, instructed(each));
      return this.#instructions.get(each) ?? [];
    });
  }

  /** The plainest stated command for this project's job. One that shows no ecosystem is the main project's. */
  #pick(all: readonly Stated[], { folder, ecosystem }: Project, job: Job, main: boolean): Stated | undefined {
    const fits = (each: Stated): boolean =>
      each.ecosystem === ecosystem || ecosystem === tasks || (main && (each.ecosystem ?? tasks) === tasks);
    return all
      .filter((each) => each.job === job && each.folder === folder && fits(each))
      .sort((a, b) => a.rank - b.rank || Number(isInstalled(b)) - Number(isInstalled(a)))[0];
  }

  #test(project: Project, main: boolean): Found | undefined {
    const { folder, ecosystem, test } = project;
    const said = this.#pick(this.#instructed(folder), project, 'test', main);
    if (said && test && (said.ecosystem === cmake || said.ecosystem === meson)) {
      const options = folder
        .upward()
        .at(-1)
        ?.text(said.source)
        .match(/\bcmake .*/g)
        ?.find((line) => line.includes(' -D'));
      return {
        ...said,
        command: ecosystem === cmake ? ctest(folder, options?.match(/(?<= )-D\w+=[\w.-]+/g) ?? []) : test.command,
      };
    }
    if (said) return said;
    if (test && !test.guess) return test;
    const recipe = main ? tasks.test(folder, '') : undefined;
    if (recipe && (!test || isInstalled(recipe))) return recipe;
    this.#ci ??= inCi(folder.upward().at(-1) ?? folder);
    const ci = this.#pick(this.#ci, project, 'test', main);
    return ci && ci.ecosystem !== cmake && (!test || isInstalled(ci)) ? ci : test;
  }

  quick(project: Project, job: 'lint' | 'types'): Found | undefined {
    const { folder, ecosystem } = project;
    const main = this.in(folder)[0] === project;
    const said = this.#pick(this.#instructed(folder), project, job, main);
    return said ?? ecosystem[job]?.(folder) ?? (main && ecosystem === tasks ? recipeFor(folder, job) : undefined);
  }

  /** The projects whose manifests are in this folder, the main one first. */
  in(folder: Folder): readonly Project[] {
    const known = this.#known.get(folder);
    if (known) return known;
    const all = ECOSYSTEMS.flatMap((ecosystem): Project[] => {
      const manifest = NOT_OURS.test(folder.dir) ? undefined : folder.find(ecosystem.manifest);
      return manifest ? [{ folder, ecosystem, test: ecosystem.test(folder, manifest) }] : [];
    });
    // Beside another manifest, a package.json mostly serves assets, so it needs far more code to be the main one.
    const size = ({ ecosystem: { code, name } }: Project): number => folder.count(code) / (name === 'node' ? 3 : 1);
    const usable = ({ test }: Project): number => (test ? 1 + Number(isInstalled(test)) : 0);
    all.sort((a, b) => size(b) - size(a) || usable(b) - usable(a));
    const distinct = all.filter((one) => one === all.find(({ ecosystem }) => ecosystem.code === one.ecosystem.code));
    const [top, described] = [folder.dir === '.', folder.find(tasks.manifest) && !NOT_OURS.test(folder.dir)];
    if (distinct.length === 0 && (top || described)) distinct.push({ folder, ecosystem: tasks, test: undefined });
    const projects = distinct.map((each, at) => ({ ...each, test: this.#test(each, at === 0) }));
    this.#known.set(folder, projects);
    return projects;
  }

  /** The project whose suite covers this one: itself, or its workspace. */
  #whole(project: Project): Project {
    const owner = project.ecosystem.owner?.(project.folder);
    return (owner && this.in(owner).find((each) => each.ecosystem === project.ecosystem && each.test)) ?? project;
  }

  #tested(folder: Folder): Project[] {
    return this.in(folder)
      .map((each) => this.#whole(each))
      .filter(({ test }) => test);
  }

  /** The nearest projects with tests: at or above a folder, or else below it, the largest first. */
  around(from: Folder): Project[] {
    for (const folder of from.upward()) if (this.#tested(folder).length > 0) return this.#tested(folder);
    let level = [from];
    const below = new Set<Project>();
    for (let depth = 0; depth < LEVELS_BELOW; depth++) {
      level = level.flatMap((each) => each.children()).slice(0, 200);
      for (const project of level.flatMap((each) => this.#tested(each))) below.add(project);
      level = level.filter((each) => this.#tested(each).length === 0);
    }
    const sizes = new Map([...below].map((each) => [each, each.folder.count(each.ecosystem.code)]));
    const largest = [...below].sort((a, b) => (sizes.get(b) ?? 0) - (sizes.get(a) ?? 0)).slice(0, MOST_BELOW);
    return largest.length > 0 ? largest : loosePython(from);
  }

  /** The projects whose tests a change to this file calls for. */
  touchedBy(root: Folder, path: string): Project[] {
    const name = posix.basename(path);
    const above = root
      .at(posix.dirname(path))
      .upward()
      .flatMap((each) => this.#tested(each));
    const own = above.find(
      ({ ecosystem }) => ecosystem.code.test(name) || (ecosystem !== tasks && ecosystem.manifest.test(name)),
    );
    const nearest = own ?? above.find(({ folder }) => !ASIDE.test(folder.dir)) ?? above[0];
    if (!nearest) return [];
    // Native code in a Python, Ruby or Node project is mostly tested through that language.
    const host = /^(cargo|cmake|meson)$/.test(nearest.ecosystem.name) ? this.#tested(nearest.folder)[0] : undefined;
    return host ? [host, nearest] : [nearest];
  }
}

/** Python needs no manifest. */
function loosePython(folder: Folder): Project[] {
  const test = python.test(folder, folder.has('tests', 'test') ?? folder.find(/test.*\.py$/) ?? '');
  return test ? [{ folder, ecosystem: python, test }] : [];
}
