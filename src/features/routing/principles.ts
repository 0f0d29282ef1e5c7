import type { Catalog, Entry } from '../../core/content/catalog';
import { ownWords } from './own-words';
import { spelled } from './trigger';

/** Replies are searched whole up to here. */
const MAX_REPLY_CHARS = 200_000;

const LEAD_IN =
  /(^|[\n.,;:!?("“'`*_—–]|\b(and|please|remember( to)?|apply|applying|use|follow|following|per|mind|principles?)( the)?) *$/i;
const LEAD_OUT =
  /^ *($|[\n.,;:!?)"”'`*_—–]|(please|here|and|applies|when|while|on this|for this|to this|in mind)\b|[가-힣])/i;
const CALLED_A_PRINCIPLE = /\bprinciples?\b|원칙/i;

interface Mention {
  readonly said: string;
  readonly before: string;
  readonly after: string;
}

function mentionsOf(name: string, text: string): Mention[] {
  // Names are lower-case words and hyphens, so they are safe in a pattern.
  const pattern = new RegExp(`(?<![a-z\\d/])${name.replaceAll('-', ',?[ _-]')}(?![a-z\\d]|\\.md)`, 'gi');
  return [...text.matchAll(pattern)].map(({ 0: said, index }) => ({
    said,
    before: text.slice(Math.max(0, index - 40), index),
    after: text.slice(index + said.length, index + said.length + 40),
  }));
}

/** Written as a name: with its hyphens, or next to the word "principle". */
const isNamed = ({ said, before, after }: Mention): boolean =>
  !said.includes(' ') || CALLED_A_PRINCIPLE.test(`${before.split(/[.!?] /).at(-1)} ${after.split(/[.!?\n]/)[0]}`);

/** A path such as principles/laziness-protocol.md names a file. */
const withoutPaths = (text: string): string => text.replace(/(?<=[\w.])\/[\w-]{1,80}|[\w-]{1,80}\.md\b/g, ' ');

/**
 * A principle's triggers are phrases that nobody says by accident. Any other name, such as "experience first", is also
 * ordinary speech, and counts only where `isMeant` says so.
 */
function principlesIn(written: string, { entries }: Catalog, isMeant: (mention: Mention) => boolean): Entry[] {
  const text = withoutPaths(written);
  const plain = ` ${spelled(text)} `;
  const isSaid = (phrase: string): boolean =>
    plain.includes(/^\w/.test(phrase) ? ` ${spelled(phrase)} ` : spelled(phrase));
  return entries.filter(
    ({ kind, name, front }) =>
      kind === 'principle' &&
      (front.triggers?.some(isSaid) || mentionsOf(name, text).some((each) => isNamed(each) || isMeant(each))),
  );
}

/** The principles that a user invokes: by name, as a clause of its own. */
export const principlesInvoked = (prompt: string, catalog: Catalog): Entry[] =>
  principlesIn(ownWords(prompt).text, catalog, ({ before, after }) => LEAD_IN.test(before) && LEAD_OUT.test(after));

const standsOut = ({ said, before, after }: Mention): boolean =>
  /^[A-Z].* [A-Z][a-z]+$/.test(said) || (/([*_"“`([]|\bper )$/i.test(before) && /^[*_"”`)\],]/.test(after));

/** The principles that a reply cites: by name, in title case, or set off by emphasis, quotes or brackets. */
export const principlesCited = (reply: string, catalog: Catalog): Entry[] =>
  principlesIn(reply.slice(0, MAX_REPLY_CHARS), catalog, standsOut);
