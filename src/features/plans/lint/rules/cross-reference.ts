import { says } from '../../../../lib/languages/words';
import { fenced } from '../../../../lib/text/brief-text';
import { sentencesOf } from '../../read/prose';
import { doesNothing } from '../code-shapes';
import { phraseHits, pointer } from '../phrases';
import { exampleTask, type Fault, quote, type Rule, type Subject } from '../rule';

const FRAGMENT_LINES = 2;

const message = (text: string): string => `${quote(text)} points elsewhere, and an implementer sees only its own task.`;
const namesTask = (text: string): boolean => says('task', text) || /\btasks\b/i.test(text);

const inProse = (subject: Subject): Fault[] =>
  phraseHits(subject, 'pointer').flatMap(({ sentence, step, strength, isWhole, isFollowed, hasCode, standsAlone }) => {
    const { line, text, plain, passage } = sentence;
    // Another step of the same task is in the same brief.
    if (!namesTask(plain) && (!isWhole || says('step', plain)))
      return isWhole ? [{ line, message: `${quote(text)} leaves the differences to be guessed.` }] : [];
    // A line or two of code, introduced by other words, is a difference from the other task and not its content.
    const isRestated = step.blocks.some(
      ({ lead, line: start, endLine }) => start > line && (lead === passage || endLine - start > FRAGMENT_LINES + 1),
    );
    if (hasCode ? isRestated || !step.isStep : isFollowed && strength === 'partial') return [];

    return [{ line, certain: isWhole || standsAlone, message: message(text) }];
  });

const inFields = ({ tasks }: Subject): Fault[] =>
  tasks
    .flatMap(({ passages }) => passages)
    .filter(({ role, text }) => (role === 'interfaces' || role === 'files') && !text.includes('`'))
    .flatMap(sentencesOf)
    .filter((sentence) => pointer(sentence) === 'bare' && namesTask(sentence.plain))
    .map(({ line, text }) => ({ line, message: message(text) }));

const inCode = ({ snippets }: Subject): Fault[] =>
  snippets.flatMap(({ rows, purpose }) =>
    rows.flatMap(({ line, code, comment = '', parent, indent }, n) => {
      const endsBlock =
        !code && ((rows[n + 1]?.indent ?? -1) < indent || /^(\.\.\.|…)/.test(comment) || rows[n + 1]?.code === 'pass');
      if (!endsBlock || purpose === 'quoted' || !namesTask(comment)) return [];
      const strength = pointer({ text: comment, plain: comment });
      const body = parent?.children ?? rows;
      const isAll = body.length < 50 && body.every(doesNothing);
      if (!strength || strength === 'faint' || (!isAll && purpose !== 'new' && says('kept', comment))) return [];
      const certain = isAll && strength === 'bare' && !/unchanged|existing/i.test(comment);
      return [{ line, certain, message: message(comment) }];
    }),
  );

const second = { id: 2, title: 'Parse weights', files: '- Create: `src/weight.js`' };

export const crossReference: Rule = {
  id: 'placeholder/cross-reference',
  summary: 'Another task is named in place of the content.',
  details:
    'An error where the pointer is all that a step or a function body says. A warning where it stands among other ' +
    'instructions, or in a Files or Interfaces block. A pointer followed by the content, and the use of a name that ' +
    'another task defines, are let through.',
  fix: 'Repeat the content here, with its differences.',
  example: {
    wrong: exampleTask('- [ ] **Step 1: Implement it**\n\nSimilar to Task 1.', second),
    right: exampleTask(
      `- [ ] **Step 1: Implement it**\n\nSimilar to Task 1:\n\n${fenced('export const parseWeight = (text) => Math.round(Number(text) * 1000);', 'js')}`,
      second,
    ),
  },
  check: (subject) => [...inProse(subject), ...inFields(subject), ...inCode(subject)],
};
