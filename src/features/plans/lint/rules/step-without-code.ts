import { says, wordCount } from '../../../../lib/languages/words';
import { namesCheck } from '../../read/checks';
import type { Task } from '../../read/outline';
import { spansOf } from '../../read/prose';
import { asksForCode, type Step } from '../../read/steps';
import { hitsOf } from '../phrases';
import { exampleTask, PRICE_CODE, quote, type Rule } from '../rule';

/** About a paragraph. An account that long says how. */
const DETAILED_WORDS = 40;

function saysHow({ passages }: Step): boolean {
  const text = passages
    .flatMap(({ role, text }) => (['run', 'expected', 'files'].includes(role) ? [] : text))
    .join(' ');
  const spans = spansOf(text);
  return (
    spans.length >= 4 ||
    spans.some((span) => /[ ={]|\(.+\)/.test(span)) ||
    wordCount(text) >= DETAILED_WORDS ||
    passages.filter(({ role, bullet }) => role === 'table' || bullet).length > 3
  );
}

/** Signatures to meet and a test that judges them leave the implementer nothing to guess. */
function isPinnedDown(task: Task): boolean {
  const { blocks, passages } = task;
  const hasInterfaces =
    passages.some(({ role, text }) => role === 'interfaces' && text.includes('`')) ||
    blocks.some(({ lead }) => lead?.role === 'interfaces');
  const hasTest = blocks.some(({ kind, code }) => kind === 'code' && /assert|expect|\bt\.\w+\(/i.test(code));
  return hasInterfaces && hasTest && namesCheck(task);
}

const isDocumentation = ({ files }: Task): boolean =>
  files.length > 0 && files.every(({ path }) => /\.(mdx?|rst|txt|adoc)$/i.test(path));

export const stepWithoutCode: Rule = {
  id: 'placeholder/step-without-code',
  summary: 'A code step says what to build and not how.',
  details:
    'A warning for a short step that asks for code and shows neither a block nor the expressions to write. A task with ' +
    'exact interfaces, test code and a check command is let through. With the setting `requireCode: true`, every code ' +
    'step without a block is an error.',
  fix: 'Show the code, or give exact interfaces, test code and a Run line.',
  example: { wrong: exampleTask('- [ ] **Step 1: Implement the price parser**'), right: exampleTask(PRICE_CODE) },
  check: ({ tasks, settings: { requireCode } }) =>
    tasks.flatMap((task) => {
      const bare = task.steps.filter(
        (step) =>
          step.blocks.every(({ kind }) => kind === 'shell' && says('run', step.passages.at(-1)?.text ?? '')) &&
          asksForCode(step) &&
          !hitsOf(step).some(({ isWhole, phrase }) => isWhole || (phrase === 'testRequest' && !requireCode)),
      );
      if (bare.length === 0 || isDocumentation(task) || (!requireCode && isPinnedDown(task))) return [];
      return bare
        .filter((step) => requireCode || !(saysHow(step) || /\.md\b/.test(step.sentences[0]?.text ?? '')))
        .map(({ line, endLine, sentences }) => ({
          line,
          endLine,
          certain: requireCode,
          message: `${quote(sentences[0]?.text ?? '')} says what and not how.`,
          ...(requireCode && { fix: 'Show the code: `requireCode` is on.' }),
        }));
    }),
};
