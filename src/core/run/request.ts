import type { Facts } from './facts';

/** The user's last few messages, for the final reviewer. The latest may be no more than "go ahead". */
export function requestOf(facts: Facts): string {
  const earlier = facts.run();
  const since = earlier && earlier.start.source.kind === 'plan' ? (earlier.log.get('ended')?.at(-1)?.at ?? '') : '';
  const prompts = facts
    .sessionLog('prompted')
    .filter(({ at, text }) => at > since && !/^\/(pawl:)?(approve|waive|grant|compact)\b/.test(text));
  const inherited = earlier?.start.source.name.startsWith('brainstorming')
    ? [earlier.start.request ?? earlier.start.goal]
    : [];
  return [...new Set([...inherited, ...prompts.slice(-3).map(({ text }) => text)])].join('\n---\n');
}
