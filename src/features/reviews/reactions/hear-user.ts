import { reaction } from '../../../core/events/reaction';
import { activeRun } from '../../../core/run/facts';
import { isAboutWork } from '../../../core/run/request';
import { clip } from '../../../lib/text/excerpt';

const KEPT_CHARS = 20_000;

/** What the user says during a run goes on its record, so that every later brief has it, in any session. */
export const hearUser = reaction('record', ['prompt', 'answers'], (event, facts) => {
  const lines =
    event.kind === 'answers'
      ? event.answers.map(({ question, answer }) => `Asked "${question}", the user answered: ${answer}`)
      : [event.text].filter((text) => event.human && isAboutWork(text));
  if (event.agent || lines.length === 0 || !activeRun(facts)) return undefined;
  return { run: lines.map((text) => ({ type: 'said', text: clip(text, KEPT_CHARS) })) };
});
