import { BARE_MARKER } from '../../../../lib/languages/plan-phrases';
import { says, words } from '../../../../lib/languages/words';
import { preambleLines, tasksNamedIn } from '../../read/context';
import { sentencesOf } from '../../read/prose';
import { definedBy, doesNothing, functionAround, isShownLater, isUnimplemented } from '../code-shapes';
import { isMark, marker as markerIn, phraseHits } from '../phrases';
import { codeStep, exampleTask, type Fault, leftOpen, PRICE_CODE, type Rule, type Subject } from '../rule';
import { MOST_PER_BLOCK, type Row, rowsOf, type Snippet } from '../snippet';

const MARK = /^\W{0,4}(?:TODO|FIXME|XXX)\b(?!\.\w)|\b(?:TODO|FIXME)[:(]|^to-?do(?::|$| implement)/;
const THROWS = /^(?:throw|raise|panic|fatalError|return .*(?:Err|error))|[{>] throw /;
const NAMES_STEP = new RegExp(`${words('step')} ?\\d`, 'i');

function inProse(subject: Subject): Fault[] {
  const steps = phraseHits(subject, 'marker').flatMap(({ sentence, isWhole, hasCode, isTitle }) => {
    const { line, text, plain } = sentence;

    // "Fill in the details" above the details.
    if (hasCode && (isTitle || !isMark(plain)) && !/\b(TB[DC]|TODO|FIXME)\b/.test(plain)) return [];
    const certain = isWhole || (isMark(plain) && (!hasCode || /TB[DC]/.test(plain)));
    return [{ line, certain, message: leftOpen(text) }];
  });
  const fields = subject.tasks.flatMap((task) => {
    const title = { line: task.line, text: task.title, role: 'text', breaks: [] } as const;
    return [title, ...task.passages.filter(({ role }) => role !== 'text' && role !== 'heading')]
      .flatMap(sentencesOf)
      .filter((each) => markerIn(each) === 'bare' && isMark(each.plain) && each.plain !== '...')
      .map(({ line, text, passage }) => ({ line, certain: passage.role !== 'table', message: leftOpen(text) }));
  });
  const quotedFields = subject.tasks.flatMap(({ passages }) =>
    passages.filter(({ role, text }) => role !== 'text' && /^[^`]{0,30}`(?:TBD|TODO|\?{3})`\W*$/.test(text)),
  );
  const header = preambleLines(subject).flatMap((line) => {
    const text = subject.document.lines[line - 1] ?? '';
    const isBlank = !subject.document.inFence(line) && BARE_MARKER.test(text);
    return isBlank ? [{ line, message: leftOpen(text) }] : [];
  });
  const quoted = quotedFields.map(({ line, text }) => ({ line, certain: true, message: leftOpen(text) }));
  return [...steps, ...fields, ...quoted, ...header];
}

function isMarked(row: Row): boolean {
  const { code, comment = '' } = row;
  const saysOpen = (text: string): boolean => MARK.test(text) || says('stub', text) || says('undecided', text);
  if (comment && (saysOpen(comment) || (comment.length < 40 && says('later', comment)))) return true;
  if (THROWS.test(code)) return saysOpen(code.match(/['"`](.*)['"`]/)?.[1] ?? '') || isUnimplemented(row);
  return (
    isUnimplemented(row) ||
    /^(?:TODO|TBD|FIXME)(?::|$)|[=:] ?(?:TBD|TODO|\?{3})[;,]?$|\{ (?:todo|unimplemented)!/.test(code)
  );
}

/** Python marks a method for subclasses to fill in the way that it marks a stub. */
const isAbstract = (row: Row, { block }: Snippet): boolean =>
  /^(raise|throw)/.test(row.code) &&
  (/abstract|ABC|Protocol|subclass/i.test(block.code) || /class \w*Base/.test(block.code));

function inCode({ snippets, tasks }: Subject): Fault[] {
  const commandBlocks = tasks
    .flatMap(({ blocks }) => blocks)
    .filter(({ kind, language }) => kind === 'shell' || (kind === 'text' && !language));
  const onlyMarks = commandBlocks.map(rowsOf).filter((rows) => rows.every((row) => !row.code || isMarked(row)));
  const stubs = snippets.flatMap((snippet) => {
    const { rows, purpose, task, step } = snippet;
    // A step about a TODO comment delivers or removes one.
    if (purpose === 'quoted' || /\b(TODO|FIXME)\b(?![:.]| (?:app|list|item))/.test(`${task.title} ${step.opening}`))
      return [];
    const marked = new Set(rows.filter(isMarked));
    const isIdle = (row: Row): boolean =>
      doesNothing(row) || (marked.has(row) && (THROWS.test(row.code) || !row.comment));
    return [...marked].slice(0, MOST_PER_BLOCK).flatMap((row): Fault[] => {
      const text = row.comment ?? row.code;
      const oneLiner =
        definedBy(row) && /\{\s*\};?$|: ?(pass|\.\.\.)$|[{>] (throw|todo!|unimplemented!)/.test(row.code);
      const opener = oneLiner ? row : functionAround(row);
      const name = opener && definedBy(opener);
      const isPlanned = NAMES_STEP.test(text) || tasksNamedIn(text).some((id) => /\d/.test(id));
      if (isPlanned || isAbstract(row, snippet) || isShownLater(snippets, snippet, name)) return [];
      const isStub = oneLiner || rows.every(isIdle) || (opener && (row.parent?.children ?? []).every(isIdle));
      const stub = `${name ? `\`${name}\`` : 'This'} is a stub that no later step fills.`;
      if (isStub) return [{ line: row.line, certain: true, message: stub, fix: 'Write its body.' }];
      return row.comment === undefined && THROWS.test(row.code) ? [] : [{ line: row.line, message: leftOpen(text) }];
    });
  });
  const marks = onlyMarks.flat().filter(isMarked);
  return [
    ...stubs,
    ...marks.map(({ line, comment, code }) => ({ line, certain: true, message: leftOpen(comment ?? code) })),
  ];
}

export const marker: Rule = {
  id: 'placeholder/marker',
  summary: 'Something is marked as still to be decided or done.',
  details:
    'An error for a mark such as TBD or TODO in the prose of a task, for a step that only puts its work off, and for a ' +
    'stub body that no later step fills. A warning for a mark in code that is otherwise complete, and for a blank in the ' +
    "plan's header. Marks in quotes or code spans, file names such as `TODO.md`, abstract methods and stubs that a later " +
    'step replaces are let through.',
  fix: 'Decide it now, and write the value, command or code.',
  example: {
    wrong: exampleTask(codeStep('export function parsePrice(text) {\n  // TODO\n}')),
    right: exampleTask(PRICE_CODE),
  },
  check: (subject) => [...inProse(subject), ...inCode(subject)],
};
