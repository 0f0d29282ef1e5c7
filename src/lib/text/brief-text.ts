import { redact } from './redact';

/** A section is redacted, unless it is `whole`: text that the agent builds from. */
export type Sections = readonly (readonly [heading: string, body: string, whole?: 'whole'])[];

/** A brief's sections, without the empty ones. */
export const briefText = (sections: Sections): string =>
  `${sections
    .filter(([, body]) => body.trim() !== '')
    .map(([heading, body, whole]) => `## ${heading}\n\n${whole ? body.trim() : redact(body.trim())}`)
    .join('\n\n')}\n`;

export const bullets = (items: readonly string[]): string =>
  items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`).join('\n');

/** A fence longer than any run of backticks inside, so that the text cannot close it. */
export function fenced(text: string, language = ''): string {
  let longest = 2;
  for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const fence = '`'.repeat(longest + 1);
  return text.trim() ? `${fence}${language}\n${text.trimEnd()}\n${fence}` : '';
}
