import { says, whereSays, wordCount } from '../../../lib/languages/words';
import { compact } from '../../../lib/list';
import { asPath, isTestPath, type PlanFile } from '../read/files';
import type { Task } from '../read/outline';
import { spansOf } from '../read/prose';
import type { Block, Step } from '../read/steps';

/** A line of code that is not blank, placed by its indentation. */
export interface Row {
  readonly line: number;
  readonly indent: number;
  /** Without its comment. */
  readonly code: string;
  readonly comment: string | undefined;
  readonly parent: Row | undefined;
  /** The row above it at its own depth. */
  readonly previous: Row | undefined;
  readonly children: Row[];
}

export interface Snippet {
  readonly task: Task;
  readonly step: Step;
  readonly block: Block;
  readonly rows: readonly Row[];
  /** The file that it goes into, where the plan makes that clear. */
  readonly path: string | undefined;
  /** `new`: the first text of a file. `moved`: code from elsewhere. `quoted`: code as it is, or a signature. */
  readonly purpose: 'new' | 'edit' | 'moved' | 'quoted';
}

/** A rule says no more than this of one block. */
export const MOST_PER_BLOCK = 20;

const HASH_COMMENTS =
  /^(py\w*|rb|ruby|ya?ml|toml|sh|bash|zsh|shell|r|perl|elixir|exs?|dockerfile|make\w*|ini|tf|hcl|nix|php|diff|)$/;
const STRINGS = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`/g;
const LONGEST_ROW = 500;

function split(text: string, language: string): Pick<Row, 'code' | 'comment'> {
  const masked = text.replace(STRINGS, (string) => '_'.repeat(string.length));
  const marks = [
    /^py/.test(language) ? -1 : masked.search(/(?<![:\\])\/\/|\{?\/\*|<!--/),
    HASH_COMMENTS.test(language) ? masked.search(/(?<!\S)#(?![[!])/) : -1,
    /sql|lua|haskell/.test(language) ? masked.indexOf('--') : -1,
  ];
  const start = Math.min(...marks.filter((index) => index >= 0));
  if (start === Number.POSITIVE_INFINITY) return { code: text, comment: undefined };
  const [, comment = '', after = ''] =
    text.slice(start).match(/^(?:\{?\/\*+|\/\/[/!]?|#+|<!--|--)(.*?)(?:(?:\*\/\}?|-->)(.*))?$/) ?? [];
  return { code: `${text.slice(0, start)}${after}`.trim(), comment: comment.trim() };
}

export function rowsOf({ code, line, language }: Block): Row[] {
  const rows: Row[] = [];
  const open: Row[] = [];
  let inside: string | undefined;
  code.split('\n').forEach((written, n) => {
    if (language === 'diff' && !/^\+(?!\+\+)/.test(written)) return;
    const text = written.slice(language === 'diff' ? 1 : 0, LONGEST_ROW).trimEnd();
    const body = text.trimStart();
    if (!body) return;
    // The lines of a long string or comment belong to the row that opened it, however they are indented.
    if (inside) {
      const { indent = 0, parent } = rows.at(-1) ?? {};
      const comment = inside === '*/' ? body.replace(/^\*+\/?|\*\/$/g, '').trim() : '';
      if (comment)
        rows.push({ line: line + 1 + n, indent, code: '', comment, parent, previous: undefined, children: [] });
      if (body.includes(inside)) inside = undefined;
      return;
    }
    const indent = text.length - body.length;
    let previous: Row | undefined;
    while ((open.at(-1)?.indent ?? -1) >= indent) previous = open.pop();
    const place = { line: line + 1 + n, indent, parent: open.at(-1), previous };
    const row: Row = { ...place, ...split(body, language), children: [] };
    row.parent?.children.push(row);
    rows.push(row);
    if (row.code) open.push(row);
    const quotes = ['"""', "'''"].find((mark) => row.code.split(mark).length % 2 === 0);
    const template = /^(js|ts|java|type|go)/.test(language) && row.code.replace(STRINGS, '').includes('`');
    inside = quotes ?? (template ? '`' : body.startsWith('/*') && !body.includes('*/') ? '*/' : undefined);
  });
  return rows;
}

function pathOf({ lead, code, info }: Block, step: Step, task: Task): string | undefined {
  const header = code.slice(0, 200).match(/^\s*(?:\/\/|#|\/\*|<!--) ?(?:file: ?)?(\S+\.\w+)/i)?.[1];
  const texts = [lead?.text ?? '', step.passages[0]?.text ?? ''].map((text) => text.slice(0, 2000));
  const mentioned = [header ?? '', info.match(/[\w./-]+\.\w+/)?.[0] ?? '', ...texts.flatMap(spansOf)];
  const named = compact(mentioned.map(asPath));
  const listed = (path: string) =>
    task.files.find((file) => file.path === path || file.path.endsWith(`/${path}`))?.path;
  return named.map(listed).find(Boolean) ?? named.find((path) => path.includes('/'));
}

const HOLDS_TESTS =
  /^\s*(?:(?:it|test|describe)[.(]|(?:async )?def test_|func Test|#\[(?:\w+::)?test|@Test)|\bassert\b|\bexpect\(/m;

/** `lead` is the prose just above the block, and `said` is that with its step's opening words. */
function purposeOf(block: Block, lead: string, said: string, opensFile: boolean): Snippet['purpose'] {
  const namesOldCode = whereSays('oldCode', lead) <= 4 || (wordCount(lead) <= 3 && says('oldCode', lead));
  const isOld = namesOldCode && !says('create', lead) && !says('modify', lead) && !/\b(with|after|to)\b/i.test(lead);
  if (isOld || block.lead?.role === 'interfaces') return 'quoted';
  if (says('move', said)) return 'moved';
  return opensFile && block.language !== 'diff' ? 'new' : 'edit';
}

export function snippetsOf(tasks: readonly Task[], exists: (path: string) => boolean): Snippet[] {
  const shown = new Set<string>();
  return tasks.flatMap((task) => {
    const changed = task.files.filter(({ verb }) => verb !== 'read' && verb !== 'delete').slice(0, 50);
    const tests = changed.filter(({ verb, path }) => verb === 'test' || isTestPath(path));
    // A test file is new if it is not there, which tells nothing when the plan is read away from its project.
    const isHere = changed.every(({ verb, path }) => verb !== 'modify' || shown.has(path) || exists(path));
    const others = changed.filter((file) => !tests.includes(file));
    const snippetOf = (block: Block, step: Step): Snippet => {
      const named = pathOf(block, step, task);
      const byContent = HOLDS_TESTS.test(block.code.slice(0, 3000)) && tests.length > 0 ? tests : others;
      const likely = named ? changed.filter(({ path }) => path === named) : byContent;
      const path = named ?? (likely.length === 1 ? likely[0]?.path : undefined);
      const lead = (block.lead?.text.slice(0, 600) ?? '').replace(/`[^`]*`/g, ' ').trim();
      const said = `${step.opening.slice(0, 200)} ${lead}`;
      const isCreated = ({ verb, path }: PlanFile): boolean =>
        verb === 'create' || (verb === 'test' && isHere && !exists(path) && !says('modify', said));
      const isMade = likely.length > 0 ? likely.every(isCreated) : /\bcreate\b/i.test(said);
      const isFirst = path === undefined ? !says('modify', said) : !shown.has(path);
      if (path) shown.add(path);
      return { task, step, block, rows: rowsOf(block), path, purpose: purposeOf(block, lead, said, isMade && isFirst) };
    };
    return task.steps.flatMap((step) =>
      step.blocks.flatMap((each) => (each.kind === 'code' ? snippetOf(each, step) : [])),
    );
  });
}
