import { unique } from '../../lib/list';
import type { Facts } from './facts';
import { entriesOf, lastOf, type Run } from './fold';

declare module './facts' {
  interface Probes {
    /** The time of the last prompt before which the project had changed. Empty if there is none. */
    lastWorkSeen: () => string;
  }
}

const BETWEEN = '\n---\n';
const MAX_CHARS = 40_000;

/** Commands to the editor or to Pawl's gates say nothing about what is wanted. */
export const isAboutWork = (prompt: string): boolean =>
  !/^\s*\/(pawl[:-])?(approve|waive|grant|compact|clear|status|on|off)\b/.test(prompt);

/** Past the limit, the first message and the latest ones are kept. */
function bounded(messages: readonly string[]): string[] {
  let room = MAX_CHARS;
  return messages
    .toReversed()
    .filter((text, n) => {
      room -= text.length;
      return room > 0 || n === 0 || n === messages.length - 1;
    })
    .reverse();
}

/** Everything that the user said about a run's work, oldest first. */
export const wordsOfRun = (run: Run): string[] =>
  bounded([...(run.start.request?.split(BETWEEN) ?? []), ...entriesOf(run, 'said').map(({ text }) => text)]);

/**
 * What the user has said about the work that is beginning. No words are weighed: other work ends with the last turn
 * that changed the project, or that ended a run. A design, or a run given up in this very turn, is the same work.
 */
export function requestOf(facts: Facts): string {
  const prompts = facts.sessionLog('prompted');
  const turnBegan = prompts.at(-1)?.at ?? '';
  const run = facts.run();
  const ended = run && lastOf(run, 'ended');
  const lastWork = facts.probe.lastWorkSeen();
  const designed = run?.start.source.name.startsWith('brainstorming') && lastWork <= (ended?.at ?? '');
  const same = run && (designed || (ended ? ended.state === 'abandoned' && ended.at >= turnBegan : run.start.nests));
  const since = [run ? (ended?.at ?? turnBegan) : '', lastWork].sort()[1] ?? '';
  const own = prompts.filter(({ at, text }) => (at >= since || at === turnBegan) && isAboutWork(text));
  return bounded(unique([...(same ? wordsOfRun(run) : []), ...own.map(({ text }) => text)])).join(BETWEEN);
}
