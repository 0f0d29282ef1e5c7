import { reaction } from '../../../core/events/reaction';
import { activeRun, type Facts } from '../../../core/run/facts';
import { isAboutWork } from '../../../core/run/request';
import { clip } from '../../../lib/text/excerpt';

const KEPT_CHARS = 20_000;
const QUESTION_CHARS = 600;
/** A reply this short, such as "a" or "the second", means nothing without its question. */
const BARE_REPLY_CHARS = 40;

const asked = (question: string, answer: string): string => `Asked "${question}", the user answered: ${answer}`;

export const hearQuestion = reaction('later', ['stop'], ({ agent, message }, facts) => {
  const text = message.trim().slice(-QUESTION_CHARS);
  return !agent && /[?？]/.test(text) && activeRun(facts) ? { session: [{ type: 'question-put', text }] } : undefined;
});

function withQuestion(reply: string, { sessionLog }: Facts): string {
  const question = reply.length <= BARE_REPLY_CHARS ? sessionLog('question-put').at(-1) : undefined;
  // The last prompt on record is this reply.
  return question && question.seq > (sessionLog('prompted').at(-2)?.seq ?? -1) ? asked(question.text, reply) : reply;
}

/** What the user says during a run goes on its record, so that every later brief has it, in any session. */
export const hearUser = reaction('record', ['prompt', 'answers'], (event, facts) => {
  if (event.agent || (event.kind === 'prompt' && !(event.human && isAboutWork(event.text))) || !activeRun(facts))
    return undefined;
  const lines =
    event.kind === 'answers'
      ? event.answers.map(({ question, answer }) => asked(question, answer))
      : [withQuestion(event.text, facts)];
  return { run: lines.map((text) => ({ type: 'said', text: clip(text, KEPT_CHARS) })) };
});
