import { says } from '../../../lib/languages/words';
import type { Fence } from '../../../lib/text/markdown';
import { type Command, commandsOf, isCommand } from './commands';
import { asPath } from './files';
import { type Passage, type Sentence, sentencesOf, spansOf } from './prose';

export interface Block extends Fence {
  /** In lower case. */
  readonly language: string;
  /** `text` is a document to deliver, and `output` is what a command prints. */
  readonly kind: 'code' | 'shell' | 'text' | 'output';
  /** The prose that introduces it. */
  readonly lead: Passage | undefined;
}

export interface Step {
  readonly line: number;
  readonly endLine: number;
  /** False for what a task says before its first step. */
  readonly isStep: boolean;
  readonly passages: readonly Passage[];
  /** Its running text: no files, interfaces, commands or tables. */
  readonly sentences: readonly Sentence[];
  /** The first of them in plain text, which says what the step is for. Empty if there is none. */
  readonly opening: string;
  readonly blocks: readonly Block[];
  readonly commands: readonly Command[];
}

const SHELLS = /^(bash|sh|shell|zsh|console|terminal|shell-session|powershell|pwsh|ps1|cmd|bat|fish)$/;
const TEXTS = /^(markdown|md|mdx|text|txt|plain|plaintext|rst|mermaid|log|output)$/;

function kindOf(language: string, code: string, lead: Passage | undefined): Block['kind'] {
  const first = code.trimStart().split('\n', 1)[0] ?? '';
  const prose = lead?.role === 'text' ? lead.text : '';
  const opening = prose.replace(/^\*+/, '');
  const namesScript = spansOf(prose).some((span) => /\.(sh|bash|zsh|ps1)$/.test(asPath(span) ?? ''));
  const isScript = () =>
    first.startsWith('#!') ||
    (!isCommand(first) && says('codes', opening) && !says('run', opening)) ||
    (namesScript && !says('run', prose) && (says('create', prose) || says('modify', prose)));
  if (SHELLS.test(language)) return isScript() ? 'code' : 'shell';
  if (lead?.role === 'expected') return 'output';
  if (language && !TEXTS.test(language)) return 'code';
  if (!/^m/.test(language) && (isCommand(first) || (lead?.role === 'run' && !lead.text.includes('`')))) return 'shell';
  if (lead?.role === 'run') return 'output';
  return !language && /[;{}]\s*$|\w\(.*\)|^\s*\w+ ?[=:] /m.test(code.slice(0, 2000)) ? 'code' : 'text';
}

/** The passages that open steps: those labelled so, else the outermost boxes, numbered items or headings. */
function openers(passages: readonly Passage[]): Set<Passage> {
  const outermost = (some: readonly Passage[]): Passage[] => {
    const least = some.reduce((indent, each) => Math.min(indent, each.indent), Number.POSITIVE_INFINITY);
    return some.filter(({ indent }) => indent <= least + 1);
  };
  const labelled = passages.filter((each) => each.labelled);
  const boxes = outermost(passages.filter(({ bullet }) => bullet === 'box'));
  if (labelled.length > 0) return new Set([...labelled, ...(labelled[0]?.bullet === 'box' ? boxes : [])]);
  const numbered = outermost(passages.filter(({ bullet, indent }) => bullet === 'number' && indent < 2));
  const headings = passages.filter(({ role }) => role === 'heading');
  const boxesLead = boxes[0] && numbered[0] && boxes[0].line < numbered[0].line;
  return new Set([...boxes, ...(boxesLead ? [] : numbered), ...headings]);
}

/** A task's body as steps. The first holds whatever comes before any step, and may be empty. */
export function stepsOf(passages: readonly Passage[], fences: readonly Fence[], line: number, endLine: number): Step[] {
  const starts = openers(passages);
  const parts = [...passages, ...fences].sort((a, b) => a.line - b.line);
  const drafts = [{ line, isStep: starts.size === 0, parts: [] as (Passage | Block)[] }];
  let lead: Passage | undefined;
  for (const part of parts) {
    if ('code' in part) {
      const language = part.info.toLowerCase().match(/^[\w#+-]*/)?.[0] ?? '';
      drafts.at(-1)?.parts.push({ ...part, language, kind: kindOf(language, part.code, lead), lead });
      if (lead?.role !== 'text') lead = undefined;
      continue;
    }
    if (starts.has(part)) drafts.push({ line: part.line, isStep: true, parts: [] });
    drafts.at(-1)?.parts.push(part);
    lead = part;
  }
  return drafts.map(({ line, isStep, parts }, n) => {
    const [passages, blocks] = [parts.filter((part) => 'role' in part), parts.filter((part) => 'code' in part)];
    const sentences = passages.filter(({ role }) => role === 'text' || role === 'heading').flatMap(sentencesOf);
    const [opening, next] = [sentences[0]?.plain ?? '', drafts[n + 1]?.line ?? endLine + 1];
    const commands = commandsOf(parts, opening.slice(0, 200));
    return { line, endLine: next - 1, isStep, passages, blocks, sentences, opening, commands };
  });
}

/** It shows code, or a document, in a block. A shell block that writes a file counts. */
export const showsContent = ({ kind, code }: Block): boolean =>
  kind === 'code' ||
  kind === 'text' ||
  (kind === 'shell' &&
    /<<-? ?['"]?\w|\bsed -i|^(echo|printf) .*>/m.test(code.slice(0, 2000)) &&
    !/^(git|gh) /m.test(code));

/** Its opening words ask for code. */
export const asksForCode = ({ isStep, opening }: Step): boolean =>
  isStep && says('codes', opening) && !says('notCoding', opening);
