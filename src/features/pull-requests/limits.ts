import { changedLines, diffFiles } from '../../lib/diff';
import { oneLine } from '../../lib/text/excerpt';
import { atMost } from '../reviews/sort-change';

/** Where a project pins the limits that its checks hold it to. A number in the product's own code is behaviour. */
const LIMITS_FILE =
  /(^|\/)(\.github\/|\.circleci\/|\.ci\/|(Makefile|justfile|Jenkinsfile|package\.json|pyproject\.toml|setup\.cfg|tox\.ini|pytest\.ini|pom\.xml|build\.gradle(\.kts)?|biome\.jsonc?|\.?clippy\.toml|\.?ruff\.toml|\.?codecov\.ya?ml|sonar-project\.properties)$|\.[\w-]+rc(\.\w+)?$|\.(gitlab-ci|golangci|rubocop\w*|flake8|size-limit)\b|(jest|vitest|vite|eslint|playwright|karma|webpack|bundlewatch|stryker)\.conf)|(budget|threshold|ratchet|limit|baseline|coverage|lighthouse)[\w.-]{0,40}\.(json|ya?ml|toml|ini|cfg|txt)$/i;
const TEST_FILE = /(^|\/)(tests?|specs?|__tests__|bench(marks?)?|perf)\/|[._-](test|spec|bench)\.|(^|\/)test_[^/]*$/i;
const PINNED = /(#|\/\/|\/\*|--) ?(pinned|ratchet)\b/i;
const LIMIT_IN_TEST =
  /\b(?:[A-Z_]{0,40}(?:MAX|MIN|BUDGET|LIMIT|THRESHOLD|TOLERANCE)[A-Z_]{0,40}\b[^=]{0,20}=|toBe(?:Less|Greater)Than|assert(?:Less|Greater))/;
const CEILING = /max|budget|limit|ceiling|less|toleran|allowed|complexity|warnings|retries|timeout/gi;
const FLOOR =
  /(?<![a-z])min(?!utes?\b|if)|floor|greater|fail.under|coverage|(?<!max\W?)\b(?:lines|branches|functions|statements)\b|target(?=: ?\d+%)/gi;
const UNSURE = /threshold|baseline/i;
/** A figure, and not a part of a name or a version. */
const NUMBER = /(?<![\w.^~@]|\S[>=~]=)\d[\d_]*(?:\.\d+)?(?!\.?\d)/g;
const MAX_LIMITS = 20;

const numbersIn = (line: string): number[] =>
  (line.match(NUMBER) ?? []).map((each) => Number(each.replaceAll('_', '')));

/** A line without its figures, to pair the old with the new. */
const shapeOf = (line: string): string =>
  line
    .replace(NUMBER, '#')
    .replace(/#\s?[kmg]i?b\b/gi, '#')
    .replace(/[\s,;]+/g, '');

/** Sizes are compared in bytes, so that `900 kB` to `1 MB` is a rise. */
const inBytes = (line: string): string =>
  line.replace(
    /(?<![\d.])(\d[\d.]*)\s?([kmg])i?b\b/gi,
    (_, n: string, unit: string) => `${Number(n) * 1000 ** ('kmg'.indexOf(unit.toLowerCase()) + 1)}`,
  );

/** Where the words do not say which way is looser, any change counts. */
function isLooser(before: string, after: string): boolean {
  const [old, now] = [inBytes(before), inBytes(after)];
  const changed = numbersIn(now);
  return [...old.matchAll(NUMBER)].some(({ 0: figure, index }, n) => {
    const rise = (changed[n] ?? 0) - Number(figure.replaceAll('_', ''));
    const nearest = (words: RegExp): number => [...old.slice(0, index).matchAll(words)].at(-1)?.index ?? -1;
    const [ceiling, floor] = [nearest(CEILING), nearest(FLOOR)];
    return ceiling === floor ? rise !== 0 : ceiling > floor ? rise > 0 : rise < 0;
  });
}

function isLimit(path: string, line: string): boolean {
  if (numbersIn(line).length === 0 || /\.md$|[.-]lock\b/i.test(path)) return false;
  if (PINNED.test(line)) return true;
  if (!LIMITS_FILE.test(path)) return TEST_FILE.test(path) && LIMIT_IN_TEST.test(line);
  return (
    [CEILING, FLOOR, UNSURE].some((words) => line.search(words) >= 0) || /budget|threshold|ratchet|baseline/i.test(path)
  );
}

/** The pinned limits that a diff raises, lowers the wrong way or takes out. */
export function loosenedLimits(diff: string): string[] {
  const found = diffFiles(diff).flatMap((file) => {
    const [{ path }, lines] = [file, changedLines(file)];
    const side = (isAdded: boolean): string[] =>
      lines.flatMap(({ added, text }) => (added === isAdded ? [text.slice(0, 400).trim()] : []));
    const limits = side(false).filter((line) => isLimit(path, line));
    if (limits.length === 0) return [];
    const added = new Map(limits.map((line) => [shapeOf(line), [] as string[]]));
    for (const line of side(true)) added.get(shapeOf(line))?.push(line);
    const figures = new Set(side(true).flatMap((line) => (isLimit(path, line) ? [numbersIn(line).join()] : [])));
    return limits.flatMap((before) => {
      const after = added.get(shapeOf(before))?.shift();
      if (after !== undefined)
        return isLooser(before, after) ? [`${path}: ${oneLine(before, 80)} became ${oneLine(after, 80)}`] : [];
      if (figures.has(numbersIn(before).join())) return [];
      // Tests are rewritten all the time. The verifier is shown the ones that were deleted.
      return LIMITS_FILE.test(path) || PINNED.test(before)
        ? [`${path}: ${oneLine(before, 80)} was removed or reworded`]
        : [];
    });
  });
  return atMost(MAX_LIMITS, found);
}
