import { says } from '../../../../lib/languages/words';
import { phraseHits } from '../phrases';
import { codeStep, exampleTask, type Fault, quote, type Rule, type Subject } from '../rule';

const message = (text: string): string => `${quote(text)} does not say which cases, or what happens in them.`;

const inProse = (subject: Subject): Fault[] =>
  phraseHits(subject, 'vague').flatMap(({ sentence, step, isWhole, isFollowed, hasCode, isTitle, standsAlone }) => {
    const { line, text, plain } = sentence;
    const hedged = says('hedge', plain);
    // "Validation" over a command is the name of a check.
    if (!says('asks', plain) && !hedged && (step.commands.length > 0 || !isWhole)) return [];
    if (hasCode || (isFollowed && (!hedged || isTitle))) return [];

    return [{ line, certain: isWhole || (hedged && standsAlone), message: message(text) }];
  });

/** A comment that asks for it, with no code after it in its block. */
const inCode = ({ snippets }: Subject): Fault[] =>
  snippets.flatMap(({ rows, purpose }) =>
    rows.flatMap(({ line, code, comment = '', indent }, n) => {
      const isLast = !code && comment.length < 80 && (rows[n + 1]?.indent ?? -1) < indent;
      const asks = isLast && purpose !== 'quoted' && says('care', comment) && says('asks', comment);
      const isSettled = (['kept', 'specific', 'outcome'] as const).some((meaning) => asks && says(meaning, comment));
      return asks && !isSettled ? [{ line, message: message(comment) }] : [];
    }),
  );

export const vague: Rule = {
  id: 'placeholder/vague',
  summary: 'Error handling, validation or edge cases are asked for without saying which.',
  details:
    'An error where the request is all that a step says, or ends the step as a paragraph of its own. A warning where it ' +
    'stands among other instructions, or as a comment in place of code. A vague title over real code or named cases is ' +
    'let through.',
  fix: 'Name each case and its result, or show the code.',
  example: {
    wrong: exampleTask('- [ ] **Step 1: Add appropriate error handling**'),
    right: exampleTask(
      codeStep(
        "export function parsePrice(text) {\n  if (!/^\\d+(\\.\\d\\d)?$/.test(text)) throw new RangeError('Not a price');\n  return Math.round(Number(text) * 100);\n}",
        'Add error handling',
      ),
    ),
  },
  check: (subject) => [...inProse(subject), ...inCode(subject)],
};
