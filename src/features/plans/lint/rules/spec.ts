import { says } from '../../../../lib/languages/words';
import { inRanges } from '../../../../lib/text/markdown';
import type { Document } from '../../read/document';
import { passagesOf, sentencesOf } from '../../read/prose';
import { isMark, marker } from '../phrases';
import { type Fault, leftOpen, quote, type Rule } from '../rule';

/** The lines of the sections whose headings pass the test. */
const linesUnder = (document: Document, wanted: (heading: string) => boolean) =>
  inRanges(document.headings.filter(({ text, level }, n) => (n > 0 || level > 1) && wanted(text)));

/** Every sentence that is a blank or a mark, outside the document's own self-review. */
export function blanksIn(document: Document): Fault[] {
  const review = linesUnder(document, (heading) => says('closing', heading));

  return passagesOf(document)
    .filter(({ line }) => !review(line))
    .flatMap(sentencesOf)
    .filter((sentence) => marker(sentence) === 'bare' && isMark(sentence.plain) && !/^(\.\.\.|…)/.test(sentence.plain))
    .filter(({ passage, plain }) => passage.role !== 'heading' || !says('openQuestions', plain))
    .map(({ line, text }) => ({ line, certain: true, message: leftOpen(text) }));
}

function emptySections(document: Document): Fault[] {
  return document.headings.flatMap(({ text, line, endLine }) => {
    const isEmpty = document.lines
      .slice(line, endLine)
      .every((each) => /^\W*$|^\s*<!--.*-->\s*$/.test(each) && !/\p{L}/u.test(each.replace(/<!--.*-->/, '')));
    return isEmpty && !says('openQuestions', text)
      ? [{ line, message: `The section ${quote(text)} is empty.`, fix: 'Write it, or take it out.' }]
      : [];
  });
}

const spec = (rest: string): string => `# Prices\n\n## Rounding\n\n${rest}\n`;

export const specBlank: Rule = {
  id: 'placeholder/marker',
  summary: 'A spec has a blank.',
  details:
    'In a spec, an error for a mark or a template slot anywhere outside its self-review, and a warning for an empty section.',
  fix: 'Decide it, or ask the user, and write the answer.',
  example: { wrong: spec('Half a cent: TBD'), right: spec('Half a cent rounds up.') },
  check: ({ document }) => [...blanksIn(document), ...emptySections(document)],
};

const FLAGGED =
  /\[(?:needs? clarification|clarify|open question|question|unresolved)\b|^[*_]{0,2}(?:open question|unresolved)[*_]{0,2}[:：]/i;

export const openQuestion: Rule = {
  id: 'spec/open-question',
  summary: 'A spec holds a question that nobody has answered.',
  details:
    'An error for `[NEEDS CLARIFICATION]`, a line labelled "Open question:", and an unanswered question under a heading such as ' +
    '"Open questions". A warning for other entries there, and for a question that ends any other section. A ticked, ' +
    'struck-out or answered entry, and "None", are let through.',
  fix: 'Get the answer and write it as a decision, or move it out of scope.',
  example: {
    wrong: spec('Prices are kept in cents.\n\n## Open questions\n\n- Does half a cent round up?'),
    right: spec('Prices are kept in cents. Half a cent rounds up.\n\n## Open questions\n\nNone.'),
  },
  check({ document }) {
    const open = linesUnder(document, (heading) => says('openQuestions', heading) && !says('none', heading));
    const passages = passagesOf(document);
    return passages.flatMap(({ line, text, role, indent, bullet }, n) => {
      const message = `${quote(text)} is an unresolved question.`;
      if (FLAGGED.test(text.replace(/`[^`]*`/g, ''))) return [{ line, certain: true, message }];
      const next = passages[n + 1];
      const asks = /[?？][*_)]*$/.test(text);
      const isLast = !next || next.role === 'heading';
      if (role === 'heading' && !(open(line) && asks && isLast)) return [];
      if (!open(line)) return asks && isLast && !bullet && !document.inFence(line + 2) ? [{ line, message }] : [];
      const isAnswered =
        says('none', asks ? text.slice(0, 12) : text) ||
        /^~~|[?？]\W*(?:→|->|—|A:)/.test(text) ||
        /^\W*\[x\]/i.test(document.lines[line - 1] ?? '') ||
        (!isLast &&
          !/[?？]/.test(next.text) &&
          (next.indent > indent || /^\W*(?:A|answer|decision|resolved)\W*[:：]/i.test(next.text)));
      if (isAnswered || indent > 1 || !(bullet || /[?？]/.test(text))) return [];
      return [{ line, certain: asks, message }];
    });
  },
};
