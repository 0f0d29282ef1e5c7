import { says, wordCount } from '../../../../lib/languages/words';
import { type Step, showsContent } from '../../read/steps';
import { doesNothing, type Test, testsIn } from '../code-shapes';
import { phraseHits } from '../phrases';
import { codeStep, exampleTask, type Fault, quote, type Rule, type Subject } from '../rule';
import type { Row, Snippet } from '../snippet';

const ASSERTS =
  /assert|expect|should|verif|require|must|check|ensure|raises|throws?|rejects|panic|fail|snapshot|unwrap|refute|warns|raise|\bt\.\w+\(|\.(?:is|equal|ok|to\w+|get\w*By\w+|find\w*By\w+|wait\w*)\(|\?;|\btry\b/i;
const TAUTOLOGY =
  /^(?:expect\((true|1)\)\.to\w+\(\1?\)|assert(?:\.ok|!|True)?[ (]+(?:true|1)\)?|self\.assertTrue\(True\));?$/i;
/** A run of comments this long, where the next test would be, lists tests that are not written. */
const LISTED_TESTS = 3;

/** One finding a step, at its last request: a title that asks for tests is less to the point than the body under it. */
function inProse(subject: Subject): Fault[] {
  const faults = new Map<Step, Fault>();
  for (const { sentence, step, isWhole, hasCode, standsAlone } of phraseHits(subject, 'testRequest')) {
    const showsTests = step.blocks.some(({ kind, code }) => kind === 'code' && ASSERTS.test(code));

    if (hasCode || (showsTests && !standsAlone)) continue;
    const certain = isWhole || (standsAlone && !step.blocks.some(showsContent));
    const message = `${quote(sentence.text)} asks for tests and shows none.`;
    faults.set(step, { line: sentence.line, endLine: step.endLine, certain, message });
  }
  return [...faults.values()];
}

function inTest({ opener, body }: Test, { purpose }: Snippet): Fault[] {
  const place = { line: opener.line, endLine: body.at(-1)?.line ?? opener.line };
  const isOpen = /(?:[{:]|\bdo|\{\s*\}\)?;?|: ?(?:pass|\.\.\.))$|\.todo\(/.test(opener.code);
  const saysKept = ({ comment = '' }: Row): boolean => says('kept', comment) && wordCount(comment) <= 6;
  if ((body.length === 0 && !isOpen) || (purpose !== 'new' && [opener, ...body].some(saysKept))) return [];
  // Only the first line of a test, to show where an edit goes or what to rename.
  if (body.length === 0 && /[{:]$/.test(opener.code) && purpose !== 'new' && opener.comment === undefined) return [];
  if (body.every((row) => doesNothing(row) || TAUTOLOGY.test(row.code)))
    return [{ ...place, certain: true, message: 'This test has no code that could fail.' }];
  if (body.some(({ code }) => ASSERTS.test(code))) return [];
  const isDescribed = body.some(({ comment = '' }) => /^(?:\.\.\.|…)|\b(?:assert|expect|verify)/i.test(comment));
  const words = `${opener.code} ${body.map((row) => row.comment)}`;
  const survives = /not?[ _]|without|never|smoke|compiles|tolerates|accepts|ok\b/i.test(words);
  return survives && !isDescribed ? [] : [{ ...place, message: 'This test asserts nothing.' }];
}

function listedTests({ rows }: Snippet, tests: readonly Test[]): Fault[] {
  const last = tests.at(-1);
  const after = rows.filter(({ line }) => last && line > (last.body.at(-1)?.line ?? last.opener.line));
  const listed: Row[] = after.filter(
    ({ code, indent, comment = '' }) => !code && indent === last?.opener.indent && !says('kept', comment),
  );
  const [first] = listed;
  if (!first || listed.length < LISTED_TESTS || after.some(({ line, code }) => line > first.line && /\w/.test(code)))
    return [];
  const message = 'These comments list tests that are not written.';
  return [{ line: first.line, endLine: listed.at(-1)?.line ?? first.line, message }];
}

function inCode(snippet: Snippet): Fault[] {
  const { rows, purpose, block, step } = snippet;
  if (purpose === 'quoted' || purpose === 'moved') return [];
  const isComments = rows.length > 0 && rows.every(({ code }) => !code);
  if (isComments && says('asksForTests', step.opening) && step.blocks.length === 1)
    return [{ line: block.line, endLine: block.endLine, certain: true, message: 'The test is only comments.' }];
  const tests = testsIn(snippet);
  const faults = tests.flatMap((test) => inTest(test, snippet));
  // Where a whole block is hollow, one finding on the request for it says so.
  if (tests.length > 1 && faults.length === tests.length && faults.every(({ certain }) => certain)) {
    const message = `None of these ${tests.length} tests has code that could fail.`;
    return [{ line: block.lead?.line ?? block.line, endLine: block.endLine, certain: true, message }];
  }
  return [...faults, ...listedTests(snippet, tests)];
}

const files = '- Test: `test/price.test.js`';

export const testWithoutCode: Rule = {
  id: 'placeholder/test-without-code',
  summary: 'Tests are asked for and not shown, or a test asserts nothing.',
  details:
    'An error where the request is all that a step says, and for a test whose body is empty, only comments, or an ' +
    'assertion that cannot fail. A warning where the cases are described in words, and for a test that runs code and ' +
    'asserts nothing. A title such as "Write tests for the parser" over real tests is let through.',
  fix: 'Show the test: its input, the call and the assertion.',
  example: {
    wrong: exampleTask('- [ ] **Step 1: Write tests for the above**', { files }),
    right: exampleTask(
      codeStep(
        "import { parsePrice } from '../src/price.js';\n\ntest('reads cents', () => {\n  expect(parsePrice('1.50')).toBe(150);\n});",
        'Write the test',
      ),
      { files },
    ),
  },
  check: (subject) => [...inProse(subject), ...subject.snippets.flatMap(inCode)],
};
