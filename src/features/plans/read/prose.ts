import { matcher, words } from '../../../lib/languages/words';
import type { Document } from './document';
import { stepLabel } from './headings';

/** Stands for a code span or a quotation in `plain` text. */
export const QUOTED = '\ufffc';

type Role = 'text' | 'files' | 'interfaces' | 'run' | 'expected' | 'table' | 'heading';

/** A paragraph, a list item or a table row, with its wrapped lines joined. */
export interface Passage {
  readonly line: number;
  readonly endLine: number;
  readonly indent: number;
  readonly bullet: 'box' | 'number' | 'dash' | undefined;
  /** It opens with "Step N", which `text` leaves out. */
  readonly labelled: boolean;
  readonly role: Role;
  /** Without its bullet. */
  readonly text: string;
  /** Where each of its further lines begins in `text`. */
  readonly breaks: readonly number[];
}

export interface Sentence {
  readonly line: number;
  readonly text: string;
  /** Without emphasis, and with code spans and quotations masked, since they mention words and do not use them. */
  readonly plain: string;
  readonly passage: Pick<Passage, 'line' | 'text' | 'role' | 'breaks'> & Partial<Passage>;
}

const BULLET = /^[ \t>]{0,40}(?:(?:([-*+•])|(\d{1,4}[.)]))[ \t]+|(\d{1,3}、))?(\[[ xX]\][ \t]*)?(#{1,6} +)?/;
const SPAN = /``(.{1,2000}?)``|`([^`]{1,2000})`/g;
/** Finds the label that opens a text, with its colon. */
function label(source: string, qualifier = ''): (text: string) => string | undefined {
  const match = matcher(`^[*_]{0,2}${source}${qualifier}[*_]{0,2} ?(?:[:：]|[—–-] |$)[*_]{0,2}`);
  return (text) => match(text)?.[0];
}

export const runLabel = label(words('run'), '(?: [a-z ]{1,24}(?=[*_]{0,2}:[* ]*(?:`|$))| ?[(（][^)）]{0,40}[)）])?');
const LABELS: readonly (readonly [Role, typeof runLabel])[] = [
  ['files', label(words('files'), '(?: ?[(（][^)）]{0,40}[)）])?')],
  ['interfaces', label(words('interfaces', 'consumes', 'produces'))],
  ['expected', label(words('expected'), '(?:[^:：`]{1,40}(?=[:：]))?')],
  ['run', runLabel],
];
export const fileLabel = label(
  `(${words('read', 'create', 'modify', 'delete', 'move', 'test')})`,
  '(?:[/ (（][^:：`]{0,30}(?=[:：]))?',
);

const roleOf = (text: string): Role | undefined => LABELS.find(([, labelOf]) => labelOf(text))?.[0];

export const spansOf = (text: string): string[] =>
  text.includes('`') ? [...text.matchAll(SPAN)].map(([, double, single]) => (double ?? single ?? '').trim()) : [];

type Draft = { -readonly [Key in keyof Passage]: Passage[Key] } & { breaks: number[] };

/** The labels that a list may follow. */
const LISTS: readonly Role[] = ['files', 'interfaces', 'expected'];

const namesFile = (text: string): boolean =>
  fileLabel(text) !== undefined && /^[^:：]*[:：][* ]*`?[\w.@-]*[./]\w\S*(`|$)/.test(text.slice(0, 300));

/** A bold title, a command or its result does not wrap into the next line. */
const isOneLine = ({ role, text }: Passage): boolean =>
  role === 'run' || role === 'expected' || /^\*\*[^*]*\*\*$/.test(text);

/** Whether a passage is an entry under a label. After a gap, a bullet that names nothing begins a list of its own. */
function continues(label: Passage, { bullet, role, labelled, indent, text }: Passage, afterGap: boolean): boolean {
  if (labelled || (bullet !== 'dash' && role !== 'table')) return false;
  return indent > label.indent || (!label.bullet && (!afterGap || role !== 'text' || /`|\w[./]\w/.test(text)));
}

/** The prose between two lines, by default all of it. A list under a Files or Interfaces label takes its role. */
export function passagesOf({ lines, inFence, bodyLine }: Document, from = bodyLine, to = lines.length): Passage[] {
  const passages: Draft[] = [];
  let open: Draft | undefined;
  let list: Draft | undefined;
  for (let line = from; line <= to; line++) {
    const written = lines[line - 1] ?? '';
    if (inFence(line) || /^[\s>*_=-]*$/.test(written)) {
      open = undefined;
      continue;
    }
    const [lead = '', dash, number, listed, box, hashes] = written.match(BULLET) ?? [];
    const bullet = box ? 'box' : number || listed ? 'number' : dash ? 'dash' : undefined;
    const step = stepLabel(written);
    // The label may sit inside the bold title, whose closing mark then ends the title.
    const bold = step && step.replace(/^\s*\* /, '').split('**').length % 2 === 0 ? '**' : '';
    const text = bold + written.slice(step?.length ?? lead.length).trim();
    const own = step ? undefined : text.startsWith('|') ? 'table' : roleOf(text);
    if (open && !bullet && !hashes && !step && !own && !text.startsWith('**')) {
      open.breaks.push(open.text.length + 1);
      open.text += ` ${text}`;
      open.endLine = line;
      continue;
    }
    const indent = written.length - written.trimStart().length;
    const role = own ?? (!step && bullet !== 'box' && namesFile(text) ? 'files' : hashes && !step ? 'heading' : 'text');
    const passage: Draft = { line, endLine: line, indent, bullet, labelled: !!step, role, text, breaks: [] };
    const afterGap = passages.at(-1) !== list && !lines[line - 2]?.trim();
    if (!list || !continues(list, passage, afterGap)) list = own && LISTS.includes(own) ? passage : undefined;
    // "Verify: `a.js`" in a list of files is a file, and no command.
    else if (own !== 'interfaces' && (own !== 'run' || namesFile(text))) passage.role = list.role;
    passages.push(passage);
    open = hashes || own === 'table' || isOneLine(passage) ? undefined : passage;
  }
  return passages;
}

const MASKED = new RegExp(
  `${SPAN.source}|"[^"]{1,200}"|“[^”]{1,200}”|「[^」]{1,200}」|(?<!\\w)'[^']{1,80}'(?!\\w)|\\]\\([^)]{1,500}\\)|~~[^~]{1,500}~~`,
  'g',
);
const SENTENCE_END = /[.!?](?= |$)(?<!\b(?:e\.g|i\.e|etc|vs|cf).)|[。！？；]|\*\*(?<=^\*\*[^*]{1,300}\*\*)|$/g;

export function sentencesOf(passage: Sentence['passage']): Sentence[] {
  const { text, breaks } = passage;
  const masked = text.replace(MASKED, (quoted) => QUOTED.padEnd(quoted.length, '\0'));
  const sentences: Sentence[] = [];
  let [start, wrapped] = [0, 0];
  for (const { index, 0: end } of masked.matchAll(passage.role === 'table' ? /\||$/g : SENTENCE_END)) {
    const plain = masked
      .slice(start, end === '|' ? index : index + end.length)
      .replace(/\0|\*+|<!--|-->|(?<![a-z\d])_+|_(?![a-z\d_])/gi, '')
      .replace(/^[\s:：—–-]+/, '')
      .trim();
    while ((breaks[wrapped] ?? Number.POSITIVE_INFINITY) <= start + 1) wrapped++;
    const sentence = {
      line: passage.line + wrapped,
      text: text.slice(start, index + end.length).trim(),
      plain,
      passage,
    };
    if (/[^\s.:：。]/.test(plain) || plain === '...') sentences.push(sentence);
    start = index + end.length;
  }
  return sentences;
}
