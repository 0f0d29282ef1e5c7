import { type Found, provesNothing } from './ecosystem';
import { type ProjectFiles, rootFolder } from './folder';
import { Projects } from './projects';

export interface NamedCheck {
  readonly name: string;
  readonly kind: 'test' | 'quick';
  readonly command: string;
  /** From the git root, which is `.`. */
  readonly dir: string;
  /** `settings`, or the path of the file that it came from. */
  readonly source: string;
}

export interface Search {
  /** The folder that the work is done in, from the git root. */
  readonly from: string;
  /** The paths that the work changed, from the git root. */
  readonly changed: readonly string[];
  readonly settings: {
    readonly testCommand?: string | undefined;
    readonly checks?: Readonly<Record<string, string>> | undefined;
  };
}

const QUICK_NAME = /lint|type|format|fmt|style|\b(vet|clippy|mypy|pyright|ruff|tsc)\b/i;

function discover(files: ProjectFiles, { from, changed }: Search, withTests: boolean): NamedCheck[] {
  const [root, all] = [rootFolder(files), new Projects()];
  const here = root.at(from || '.');
  const touched = new Set(changed.flatMap((path) => all.touchedBy(root, path)));
  const tested = touched.size > 0 ? [...touched] : all.around(here);
  const projects =
    tested.length > 0
      ? tested
      : (here
          .upward()
          .map((each) => all.in(each))
          .find((some) => some.length) ?? []);
  const checks: NamedCheck[] = [];
  for (const job of withTests ? (['test', 'lint', 'types'] as const) : (['lint', 'types'] as const)) {
    for (const project of projects) {
      const check: Found | undefined = job === 'test' ? project.test : all.quick(project, job);
      if (!check) continue;
      const {
        command,
        source,
        folder: { dir },
      } = check;
      if (checks.some((each) => each.command === command && each.dir === dir)) continue;
      const names = [job, ...(dir === '.' ? [] : [`${job}:${dir}`]), `${job}:${project.ecosystem.name}`];
      const name = names.find((one) => !checks.some((each) => each.name === one)) ?? `${names.at(-1)}:${dir}`;
      checks.push({ name, kind: job === 'test' ? 'test' : 'quick', command, dir, source });
    }
  }
  return checks;
}

/** The project's checks, tests first. Runs nothing. */
export function findChecks(files: ProjectFiles, search: Search): NamedCheck[] {
  const { testCommand, checks = {} } = search.settings;
  const set = Object.entries({ ...(testCommand && { test: testCommand }), ...checks }).map(
    ([name, command]): NamedCheck => ({
      name,
      kind: QUICK_NAME.test(name) ? 'quick' : 'test',
      command,
      dir: '.',
      source: 'settings',
    }),
  );
  const tests = set.filter(({ kind }) => kind === 'test');
  // A `checks` setting that has tests is the whole list.
  const rest = tests.some(({ name }) => name in checks) ? [] : discover(files, search, tests.length === 0);
  const all = [...set, ...rest.filter(({ name }) => !set.some((each) => each.name === name))];
  return all
    .filter(({ command }) => command !== 'off' && !provesNothing(command))
    .sort((a, b) => Number(a.kind === 'quick') - Number(b.kind === 'quick'));
}
