import { isCode } from '../../core/checks/code-paths';
import type { Change } from '../../core/run/code';
import { type ChangedLine, changedLines, diffFiles } from '../../lib/diff';
import { unique } from '../../lib/list';
import { isTestFile } from '../checks/runners/test-files';
import { onlyDocstrings, rustParts, SAYS_NOTHING } from './syntax';

/** One file's change, without comments and blank lines. */
export interface Edit {
  readonly path: string;
  readonly from: string;
  readonly created: boolean;
  readonly deleted: boolean;
  readonly binary: boolean;
  readonly added: readonly string[];
  readonly removed: readonly string[];
  /** The first line of each run of added lines. */
  readonly starts: readonly string[];
  /** It is the tests, or the code, of a file that holds both. */
  readonly shared?: boolean;
}

/** A change, sorted by what each file is for. */
export interface Edits {
  /** Tests, with their helpers, samples and snapshots. */
  readonly tests: readonly Edit[];
  /** Files that may say how tests are run. Most are in `product` too. */
  readonly settings: readonly Edit[];
  /** What a proof takes out. */
  readonly product: readonly Edit[];
  /** The part of that which needs a proof. */
  readonly code: readonly Edit[];
}

export type Texts = (path: string, side: 'before' | 'after') => string | undefined;

export const RUNNER_SETTINGS =
  /(^|\/)((vitest|jest|ava|playwright|karma)[\w.-]*\.(conf(ig)?|workspace|setup)\.\w+|\.mocharc.*|\.?pytest\.(ini|toml)|phpunit\.xml.*|\.rspec|nextest\.toml|\.taprc)$/;
/** A proof leaves these as they are now, since new tests may not be found or built without them. */
const MANIFEST =
  /(^|\/)(package\.json|deno\.jsonc?|vite\.config\.\w+|pyproject\.toml|setup\.cfg|tox\.ini|noxfile\.py|Cargo\.(toml|lock)|go\.(mod|sum)|CMakeLists\.txt|meson\.build|(GNUm|M|m)akefile|[jJ]ustfile|pom\.xml|build\.gradle(\.kts)?|\.npmrc|\.cargo\/config\.toml|run[_-]?tests?\.\w+|scripts\/test\.\w+)$/;
const NOT_BEHAVIOUR =
  /\.(json[c5]?|ya?ml|toml|ini|cfg|conf|lock|xml|properties|txt|csv|pot?|svg|map|mdx|pyi|d\.[cm]?ts|tf|gradle|cmake|\w+proj|example)$|\.config\.\w+$|(^|\/)(\.[^/]+|Dockerfile[^/]*|setup\.py|CODEOWNERS|Gemfile)$|^(\.github|docs?|examples?|bench(es|marks?)?)\//;
const GENERATED_PATH = /(^|\/)(_*generated_*|vendor|dist)\/|[._](pb|pb2|gen|generated|min)\.\w+$/;
const GENERATED_NOTE = /@generated|do not edit|auto-?generated|generated (by|from|with|automatically)/i;

export const isGenerated = (path: string, text = ''): boolean =>
  GENERATED_PATH.test(path) || GENERATED_NOTE.test(text.slice(0, 600));

export const isSource = (path: string): boolean =>
  /\.([cm]?[jt]sx?|vue|svelte|py|rb|go|rs|php|java|kt|scala|cs|swift|dart|exs?|lua|pl|sh|c|cc|cpp|h|hpp)$/.test(path);

export const pathsOf = (edits: readonly Edit[]): string[] => unique(edits.flatMap(({ path, from }) => [path, from]));

function withLines(file: Omit<Edit, 'added' | 'removed' | 'starts'>, all: readonly ChangedLine[]): Edit {
  const says = ({ text }: ChangedLine): boolean => !(isSource(file.path) ? SAYS_NOTHING : /^\s*$/).test(text);
  const texts = (added: boolean) =>
    all.filter((line) => line.added === added && says(line)).map(({ text }) => text.slice(0, 2000).trimEnd());
  const starts: string[] = [];
  let [next, hasBegun] = [0, false];
  for (const line of all.filter(({ added }) => added)) {
    hasBegun &&= line.line === next;
    if (!hasBegun && says(line)) starts.push(line.text.slice(0, 2000));
    [next, hasBegun] = [line.line + 1, hasBegun || says(line)];
  }
  return { ...file, added: texts(true), removed: texts(false), starts };
}

/** More than layout has changed. */
export function isReal({ path, added, removed, binary }: Edit): boolean {
  const layout = /\.(py|ya?ml)$/.test(path) ? /\r/g : /\s/g;
  const bare = (lines: readonly string[]) =>
    lines
      .map((line) => line.replace(/(["'`]).*?\1|[^"'`]+/g, (part, quote) => (quote ? part : part.replace(layout, ''))))
      .join('');
  return binary || bare(added) !== bare(removed);
}

const MOCKS = /^\s*(vi|jest)\.(mock|doMock|spyOn|stubGlobal)\(/;
const SAMPLE = /(^|[/._-])(expected|golden|fixtures?|baselines?)[/._-]/i;
const ASSERTION = /\b(assert(\.\w+|Equal)\(|expect\(.*\)\.to|t\.(Fatal|Error)f?\()|^\s*assert .*==/;

function losesAssertions(lines: readonly ChangedLine[]): boolean {
  const count = (side: boolean) => lines.filter(({ added, text }) => added === side && ASSERTION.test(text)).length;
  return count(true) < count(false);
}

/** `onlyTestsName` tells whether tests name a file, and no other code does. */
export function sortEdits({ diff, files }: Change, textOf: Texts, onlyTestsName = (_path: string) => false): Edits {
  const sorted: Record<keyof Edits, Edit[]> = { tests: [], settings: [], product: [], code: [] };
  const own = new Set(files.map(({ path }) => path));
  for (const file of diffFiles(diff).filter(({ path }) => own.has(path))) {
    const { path, from, created, deleted, binary } = file;
    const head = { path, from, created, deleted, binary };
    let lines = changedLines(file);
    const isSettings = RUNNER_SETTINGS.test(path) || MANIFEST.test(path);
    if (isSettings || /(^|\/)conftest\.py$/.test(path)) sorted.settings.push(withLines(head, lines));
    if (isSettings || (!isCode(path) && !isTestFile(path))) continue;
    const mocks = isSource(path) && lines.some(({ text }) => MOCKS.test(text));
    // Expected values and helpers that assert are part of the tests, wherever they are kept.
    const serves = () =>
      (isSource(path) ? losesAssertions(lines) && !/^(src|lib)\//.test(path) : SAMPLE.test(path)) &&
      onlyTestsName(path);
    if (isTestFile(path) || isTestFile(from) || (!created && serves()) || mocks) {
      sorted.tests.push(withLines(head, lines));
      continue;
    }
    const after = path.endsWith('.rs') && rustParts(textOf(path, 'after'));
    const before = after && rustParts(created ? '' : textOf(from, 'before'));
    const shared = !!(after && before && (after.tests || before.tests));
    if (after && before && shared) {
      const [code, oldCode] = [after.code.split('\n'), new Set(before.code.split('\n'))];
      const inTests = ({ added, line, text }: ChangedLine): boolean => (added ? !code[line - 1] : !oldCode.has(text));
      if (after.tests !== before.tests) sorted.tests.push(withLines({ ...head, shared }, lines.filter(inTests)));
      lines = after.code.trim() === before.code.trim() ? [] : lines.filter((line) => !inTests(line));
    }
    const edit = withLines({ ...head, shared }, lines);
    sorted.product.push(edit);
    if (binary || NOT_BEHAVIOUR.test(path) || !isReal(edit)) continue;
    if (path.endsWith('.py') && onlyDocstrings(textOf(path, 'after'), lines)) continue;
    // A note that the change itself added to a file does not make it generated.
    const isMarked = created || !lines.some(({ added, text }) => added && GENERATED_NOTE.test(text));
    if (!isGenerated(path, isMarked ? textOf(path, 'after') : '')) sorted.code.push(edit);
  }
  return sorted;
}
