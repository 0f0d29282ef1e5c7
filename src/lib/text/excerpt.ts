import { redact } from './redact';

const RUNTIME_FRAME = /^[ \t]{1,40}at (?:[^\n(]{1,200} \()?node:[\w/]{1,100}:\d+:\d+\)?( \{)?\r?\n/gm;

/** A failure without the frames inside Node itself, which are most of a trace and say nothing of the project. */
export const withoutRuntimeFrames = (output: string): string =>
  output.replace(RUNTIME_FRAME, (_, brace?: string) => (brace ? '{\n' : ''));

export const clip = (text: string, max: number): string =>
  text.length > max ? `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;

const inert = (text: string): string => text.replace(/<(?=[\s/]{0,9}pawl-data)/gi, '&lt;');

/** Someone else's text on one bounded line, safe to put in a message. */
export const oneLine = (text: string, max = 120): string =>
  clip(
    inert(redact(text.slice(0, max * 20)))
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim(),
    max,
  );

/** Repository or agent text for a model: bounded, redacted, and unable to close its own delimiter. */
export const asData = (text: string, max: number): string =>
  `<pawl-data>\n${inert(clip(redact(text), max))}\n</pawl-data>`;

export const count = (n: number, noun: string, plural = `${noun}s`): string => `${n} ${n === 1 ? noun : plural}`;

export const fewOf = (items: readonly string[], max = 3): string =>
  items
    .slice(0, max)
    .map((item) => oneLine(item))
    .join(', ') + (items.length > max ? ` and ${items.length - max} more` : '');
