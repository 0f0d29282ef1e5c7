import type { NamedCheck } from '../../../core/checks/records';
import type { Settings } from '../../../core/settings/settings';
import { type Job, provesNothing } from './ecosystem';
import { type ProjectFiles, rootFolder } from './folder';
import { nearestProjects, type Project, projectsIn, quickCheck, touchedBy } from './projects';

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
