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
