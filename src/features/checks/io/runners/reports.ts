import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { globSync } from 'tinyglobby';
import { linesOf } from '../../../../system/process/log';
import { cargo } from '../../runners/cargo';
import { ctest } from '../../runners/ctest';
import { readJunit } from '../../runners/junit';
import type { Report } from '../../runners/results';
import { parsed } from '../../runners/runner';
import { readTap } from '../../runners/tap';
import { RUNNERS } from './hook';

/** The report of one start of a runner, with files from the root of the checkout. */
export interface RunnerReport extends Report {
  readonly runner: string;
  readonly narrowed?: boolean;
  /** It started and wrote nothing. */
  readonly missing?: boolean;
}

/** What the hook writes as a runner starts. `idle`: none of the wanted tests was its own, so it did not run. */
type Note = Pick<RunnerReport, 'runner' | 'narrowed'> & { readonly cwd: string; readonly idle?: boolean };

const JUNIT_FILES = ['*.xml', '**/*{junit,TEST-,est-result,report}*.xml', '**/*{report,result,Result,junit}*/**/*.xml'];
const MAX_JSON_BYTES = 200_000_000;

function goFolder(cwd: string, importPath: string): string {
  const manifest = join(cwd, 'go.mod');
  if (!existsSync(manifest)) return dirname(cwd) === cwd ? importPath : goFolder(dirname(cwd), importPath);
  const module = readFileSync(manifest, 'utf8').match(/^module\s+"?([^\s"]+)/m)?.[1] ?? '';
  return `${importPath}/`.startsWith(`${module}/`) ? join(cwd, importPath.slice(module.length)) : importPath;
}

function placed(report: Report, root: string, absolute: (file: string) => string): Report {
  const [known, url] = [new Map([['', '']]), `${pathToFileURL(root)}/`];
  for (const test of report.tests) {
    if (!known.has(test.file)) {
      const path = absolute(test.file);
      known.set(test.file, isAbsolute(path) ? relative(root, path).replaceAll('\\', '/') || '.' : path);
    }
    test.file = known.get(test.file) ?? '';
    if (test.failure) test.failure = test.failure.replaceAll(url, '').replaceAll(`${root}/`, '');
  }
  return report;
}

/** What the runners wrote because they were asked to. */
export function askedReports(folder: string, root: string): RunnerReport[] {
  const notes = readdirSync(folder).filter((name) => name.endsWith('.json'));
  return notes.sort().flatMap((name) => {
    const note = parsed<Note>(readFileSync(join(folder, name), 'utf8'));
    const runner = RUNNERS.find((each) => each.name === note?.runner);
    if (!note || !runner) return [];
    const file = join(folder, name.replace(/json$/, 'report'));
    const size = statSync(file, { throwIfNoEntry: false })?.size;
    if (size === undefined) return [{ ...note, tests: [], whole: !!note.idle, missing: !note.idle }];
    if (runner.isOneValue && size > MAX_JSON_BYTES) return [{ ...note, tests: [], whole: false }];
    const report = runner.read(runner.isOneValue ? [readFileSync(file, 'utf8')] : linesOf(file));
    const absolute = runner.name === 'go' ? goFolder : resolve;
    return [{ ...note, ...placed(report, root, (path) => absolute(note.cwd, path)) }];
  });
}

/** For a runner that could not be asked: JUnit files that it wrote anyway, or results in its output. */
export function foundReports(cwd: string, root: string, log: string, since: number): RunnerReport[] {
  const written = globSync(JUNIT_FILES, {
    cwd,
    absolute: true,
    deep: 7,
    ignore: ['**/{node_modules,vendor,src,deps}/**'],
  })
    .filter((file) => statSync(file).mtimeMs >= since && holds(file, /<testsuites?\b/, 20))
    .sort()
    .map((file) => ({ runner: 'JUnit XML', ...placed(readJunit(linesOf(file)), root, (path) => resolve(cwd, path)) }));
  const printed = [
    { runner: 'cargo', sign: /^running \d+ tests?\r?$/, read: cargo.read },
    { runner: 'ctest', sign: /^ *\d+\/\d+ Test +#/, read: ctest.read },
    { runner: 'TAP', sign: /^(TAP version \d+|1\.\.\d+( #.*)?)\r?$/, read: readTap },
  ].flatMap(({ runner, sign, read }) => (!written[0] && holds(log, sign) ? [{ runner, ...read(linesOf(log)) }] : []));
  return [...written, ...printed.filter(({ tests, whole }) => tests[0] || !whole)];
}

function holds(file: string, sign: RegExp, within = Number.POSITIVE_INFINITY): boolean {
  let seen = 0;
  for (const line of linesOf(file)) if (sign.test(line) || ++seen > within) return seen <= within;
  return false;
}
