import MarkdownIt from 'markdown-it';
import { readMarkdown } from './markdown';

/** A heading, paragraph, table, code block or item of a list, with the lines that it came from. */
export interface Block {
  readonly line: number;
  readonly endLine: number;
  readonly source: string;
  readonly html: Html;
}

/** Raw HTML stays text, and no picture is loaded. */
export function renderBlocks(text: string): Block[] {
  const parser = new MarkdownIt({ html: false }).disable('image');
  const { lines, bodyLine } = readMarkdown(text);
  const tokens = parser.parse(lines.map((line, n) => (n + 1 < bodyLine ? '' : line)).join('\n'), {});
  const blocks: Block[] = [];
  let [from, list] = [0, ''];
  tokens.forEach((token, n) => {
    if (token.level === 0 && token.type.includes('_list_')) [from, list] = [n + 1, token.nesting > 0 ? token.tag : ''];
    else if (token.level === (list ? 1 : 0) && token.nesting <= 0) {
      const first = tokens[from];
      const [start, end] = first?.map ?? [0, 0];
      const inner = parser.renderer.render(tokens.slice(from, n + 1), parser.options, {});
      const markup = list ? `<${list} start="${Number(first?.info) || 1}">${inner}</${list}>` : inner;
      blocks.push({
        line: start + 1,
        endLine: end,
        source: lines.slice(start, end).join('\n').trim(),
        html: trusted(markup),
      });
      from = n + 1;
    }
  });
  return blocks;
}

/** Markup that is safe to put in a page. */
export interface Html {
  readonly markup: string;
}

type Piece = Html | string | number | false | undefined | readonly Piece[];

/** For the project's own markup, and a library's that escapes its input. */
export const trusted = (markup: string): Html => ({ markup });

function markupOf(piece: Piece): string {
  if (piece === false || piece === undefined) return '';
  if (typeof piece !== 'object') return String(piece).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return 'markup' in piece ? piece.markup : piece.map(markupOf).join('');
}

/** Every value is escaped unless it is `Html` already, so text cannot be taken for markup by oversight. */
export const html = (fixed: TemplateStringsArray, ...pieces: Piece[]): Html =>
  trusted(fixed.map((text, n) => text + markupOf(pieces[n])).join(''));
