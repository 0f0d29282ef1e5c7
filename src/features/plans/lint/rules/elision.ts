import { ADMITS_GAP, AND_SO_ON } from '../../../../lib/languages/plan-phrases';
import { says, wordCount } from '../../../../lib/languages/words';
import { definedBy, doesNothing, functionAround, isShownLater, testsIn } from '../code-shapes';
import { codeStep, exampleTask, type Fault, PRICE_CODE, quote, type Rule } from '../rule';
import { MOST_PER_BLOCK, type Row, type Snippet } from '../snippet';

const LONGEST_GAP_WORDS = 8;
const DOTS = /^[([]?(?:\.{3}|…|⋯)/;

/** What a row says in place of code: its comment, or the words after bare dots. Undefined if it leaves nothing out. */
function gapAt({ code, comment, indent }: Row, next: Row | undefined): string | undefined {
  if (/^(?:\.{3}|…+)(?:[;,]?$| \w[\w ]*$)/.test(code)) return `${code} ${comment ?? ''}`.trim();
  if (/\{ ?(?:\.{3}|…) ?\}[;,)]*$|^(?:async )?def .*: \.{3}$/.test(code)) return '...';
  if (comment === undefined) return undefined;
  if (code && !/\{\s*\}/.test(code)) return AND_SO_ON.test(comment) ? comment : undefined;
  if (DOTS.test(comment)) return comment;
  const trailsOff = /(?:\.{3}|…)\)?$/.test(comment);
  // "Other routes" above the other routes is a caption.
  const isCaption = next !== undefined && next.indent >= indent && !/^(?:[})\]]|return\b)/.test(next.code);
  if (wordCount(comment) > LONGEST_GAP_WORDS) return undefined;
  if (!says('omitted', comment.replace(/^[([（<]/, ''))) return trailsOff && !isCaption ? comment : undefined;
  return !isCaption || trailsOff || ADMITS_GAP.test(comment) ? comment : undefined;
}

/** In a protocol, an overload or a stub file, Python's `...` is the whole body. */
const isDeclaration = ({ block, path }: Snippet): boolean =>
  /^py/.test(block.language) &&
  (/Protocol|@(?:\w+\.)?(?:overload|abstractmethod)|ABC|\bclass (?:_?Fake|_?Stub)/.test(block.code) ||
    /\.pyi$/.test(path ?? ''));

function inSnippet(snippet: Snippet, all: readonly Snippet[]): Fault[] {
  const { rows, purpose, step, block } = snippet;
  if (purpose === 'quoted') return [];
  const gaps = rows.flatMap((row, n) => {
    const text = gapAt(row, rows[n + 1]);
    return text === undefined || says('kept', text) || says('move', text) ? [] : [{ row, text }];
  });
  if (gaps.length === 0) return [];
  const asked = `${step.opening} ${block.lead?.text.slice(0, 300)}`;
  const inNewTest = new Set(says('asksForTests', asked) ? testsIn(snippet).flatMap(({ body }) => body) : []);
  const adds = says('codes', step.opening) && !says('modify', asked);
  return gaps.slice(0, MOST_PER_BLOCK).flatMap(({ row, text }) => {
    const opener = definedBy(row) ? row : functionAround(row);
    if (row.comment === undefined && isDeclaration(snippet)) return [];
    if (opener && isShownLater(all, snippet, definedBy(opener))) return [];
    const isBody = opener === row || (opener !== undefined && row.parent?.children.every(doesNothing) === true);
    const isNew = purpose === 'new' || inNewTest.has(row);
    const suspect =
      purpose === 'moved' ? /\betc\b|and so on/.test(text) : isNew || says('unwritten', text) || (isBody && adds);
    const message = `${quote(text)} stands for new code that is not shown.`;
    return suspect ? [{ line: row.line, certain: purpose === 'new', message }] : [];
  });
}

export const elision: Rule = {
  id: 'placeholder/elision',
  summary: 'New code is left out.',
  details:
    'An error for `...`, "rest of" and the like in the first text of a file that the task creates. A warning in a new ' +
    'test or function of an existing file, and for "etc." or "more cases" anywhere. Untouched code around an edit, code ' +
    'that is moved from a named place, and `...` in a Python protocol are let through.',
  fix: 'Write it out. If it exists already, say so: `// ... existing code`.',
  example: {
    wrong: exampleTask(
      codeStep(
        'export function parsePrice(text) {\n  const cents = Number(text) * 100;\n  // ... rest of the implementation\n}',
      ),
    ),
    right: exampleTask(PRICE_CODE),
  },
  check: ({ snippets }) => snippets.flatMap((snippet) => inSnippet(snippet, snippets)),
};
