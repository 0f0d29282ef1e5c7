import { entriesOf, type Run } from '../../core/run/fold';
import type { GateRule } from '../../core/run/gate';
import { wordsOfRun } from '../../core/run/request';
import { briefText, bullets, fenced } from '../../lib/text/brief-text';
import { clip } from '../../lib/text/excerpt';
import { readFields } from '../../lib/text/fields';
import { contractOf } from '../unattended/contract';

export const goals: GateRule = {
  name: 'goals',
  holds: '`pawl drive` has worked through the goals of an open order, and its agent sees no more that is worth doing.',
  need({ run }) {
    if (entriesOf(run, 'goals-ended').length > 0) return undefined;
    const { hours, tokens } = contractOf(run) ?? {};
    return hours || tokens
      ? { command: 'pawl drive', missing: ['Run `pawl drive` in the background. It works through the goals.'] }
      : { missing: ['An open order needs a budget: `pawl contract --hours N`, `--tokens N`, or both.'] };
  },
};

const HOW_TO_PROPOSE = `Choose the one small change that is worth most to the user, and that an agent can finish alone in one sitting. Its finish condition is one shell line, run from the top of the repository, that fails today and passes once the goal is met. It may name a new test file that the work has to write; the tests that exist are frozen. End with these lines:

GOAL: what to change, in a sentence or two
UNTIL: the shell line
WHY: what the user gains

Write \`GOAL: none\`, with WHY, if what is left is not worth its cost or its review. Put \`QUESTION: …\` before them for something that only the user can decide, and choose a goal that does not depend on it.`;

export function proposalBrief(run: Run): string {
  const earlier = entriesOf(run, 'round').map(({ change, evidence }) => `${change} (${evidence})`);
  return `You choose the next goal of an open order. Read this repository, and change nothing.\n\n${briefText([
    ['The order', contractOf(run)?.goal ?? run.start.goal],
    ['What the user said', fenced(wordsOfRun(run).join('\n---\n'))],
    ['When to give up', contractOf(run)?.wayOut ?? ''],
    ['Earlier goals: repeat none, and build on none that is not merged', bullets(earlier)],
    ['Waiting for the user: do not settle these', bullets(entriesOf(run, 'parked').map(({ question }) => question))],
    ['Your answer', HOW_TO_PROPOSE],
  ])}`;
}

/** Undefined for an answer that neither names a goal with its condition nor says that there is none. */
export function readProposal(message: string) {
  const labels = { goal: ['goal'], until: ['until'], why: ['why'], question: ['question'] };
  const { goal = '', until = '', why = '', question = '' } = readFields(message.slice(-20_000), labels);
  const firstLine = (text: string): string =>
    clip(text.split('\n').find((line) => !line.startsWith('```')) ?? '', 2000);
  const none = /^\W*none\W*$/i.test(firstLine(goal));
  const command = firstLine(until).replace(/^`([^`]*)`$/, '$1');
  if (!none && !(goal && command)) return undefined;
  return { goal: none ? '' : firstLine(goal), until: command, why: firstLine(why), question: firstLine(question) };
}
