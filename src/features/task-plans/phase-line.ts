import { HAN_DIGIT } from '../../lib/languages/plan-phrases';
import {
  ORDINAL_MARK,
  PHASE_AFTER_NUMBER,
  PHASE_WORDS,
  STAGE_WORDS,
  STATUS_NAME,
  STATUS_SPELLINGS,
  STATUS_WORDS,
} from '../../lib/languages/task-plan-labels';
import type { KnownStatus, Slot } from './task-plan';

const EMOJI: Readonly<Record<KnownStatus, readonly string[]>> = {
  unverified: ['❓'],
  pending: ['⏳', '⬜', '🔲', '☐', '⏸', '⚪'],
  in_progress: ['🔄', '🚧', '🟡', '▶', '🔨'],
  blocked: ['⛔', '🚫', '🛑'],
  complete: ['✅', '✔', '✓', '☑', '🟢'],
};

const STATUSES = Object.keys(STATUS_WORDS) as KnownStatus[];
const ANY_EMOJI = `(?:${Object.values(EMOJI).flat().join('|')})\\ufe0f?`;
const ANY_WORD = STATUSES.map((status) => `(?<${status}>${STATUS_WORDS[status]})`).join('|');
const STATUS = new RegExp(
  `^(?<lead>[\\s*_\`]{0,9})(?<icon>\\p{Extended_Pictographic}\\ufe0f?|${ANY_EMOJI})?(?:[\\s*_\`]{0,9}(?:${ANY_WORD})(?![\\p{L}\\p{N}]))?`,
  'iu',
);

/** The status with which `text` begins at `from`. Whatever follows the word, such as "for now", is not part of it. */
export function statusAt(text: string, from: number, line: number): Slot | undefined {
  const match = text.slice(from, from + 80).match(STATUS);
  const { lead = '', icon = '', ...words } = match?.groups ?? {};
  const status =
    STATUSES.find((each) => words[each]) ?? STATUSES.find((each) => EMOJI[each].some((one) => icon.startsWith(one)));
  return match && status ? { status, line, from: from + lead.length, text: match[0].slice(lead.length) } : undefined;
}

const hasWord = ({ text }: Slot): boolean => /\p{L}/u.test(text);

const WORD_PART = /\p{L}.*/u;

function wordLike(old: string, status: KnownStatus): string {
  const translated = STATUS_SPELLINGS.find(([script]) => script.test(old))?.[1][status];
  if (translated) return translated;
  const capitalised = /^[A-Z][a-z]/.test(old);
  const word = status.replace('_', old.match(/[ _-]/)?.[0] ?? (capitalised ? ' ' : '_'));
  if (capitalised) return word.replace(/(?<![a-z])[a-z]/g, (letter) => letter.toUpperCase());
  return /[a-z]/.test(old) ? word : word.toUpperCase();
}

/** `status` as this slot would spell it: with the word and emoji that the file uses elsewhere, else in the same style. */
export function respell(slot: Slot, status: KnownStatus, all: readonly Slot[]): string {
  if (slot.isBox) return status === 'complete' ? 'x' : slot.text;
  const icon = /^[^\p{L}\s*_`]+/u;
  const unlike = (text: string): number => Number(icon.test(text) !== icon.test(slot.text));
  const models = all
    .flatMap((other) => (other.status === status && !other.isBox ? [other.text] : []))
    .sort((a, b) => unlike(a) - unlike(b));
  const known = <Found>(find: (text: string) => Found) => models.map(find).find(Boolean);
  return slot.text
    .replace(icon, () => known((text) => text.match(icon)?.[0]) ?? EMOJI[status][0] ?? '')
    .replace(WORD_PART, (old) => known((text) => text.match(WORD_PART)?.[0]) ?? wordLike(old, status));
}

const NUMBER = String.raw`\d{1,4}(?:\.\d{1,3}){0,2}[a-z]?(?![a-z\d])|${HAN_DIGIT}{1,3}`;
const LETTER = String.raw`(?<=\s)(?:[IVX]{1,5}|[A-Z]\d{0,2}|one|two|three|four|five|six|seven|eight|nine|ten)(?=\s*(?:[:：.)—–(*-]|$))`;
const labelled = (words: string): RegExp =>
  new RegExp(
    String.raw`^[^\p{L}\p{N}]{0,12}(?:\d{1,2}[.)] )?(?:(?:${words})\s?#?(${NUMBER}|${LETTER})|${ORDINAL_MARK}?\s?(${NUMBER})\s?(?:${PHASE_AFTER_NUMBER}))`,
    'iu',
  );

const PHASE = labelled(PHASE_WORDS);
const STAGE = labelled(STAGE_WORDS);

export interface Label {
  readonly id: string;
  /** The word is "Phase" in some language, rather than one that may also name a step inside a phase. */
  readonly sure: boolean;
  readonly rest: string;
}

export function labelOf(text: string): Label | undefined {
  const sure = text.match(PHASE);
  const match = sure ?? text.match(STAGE);
  if (!match) return undefined;
  return { id: (match[1] ?? match[2] ?? '').toLowerCase(), sure: sure !== null, rest: text.slice(match[0].length) };
}

export const plain = (text: string): string =>
  text
    .replace(/\*\*|__|~~|<!--.*?-->/g, '')
    .replace(/\s+/g, ' ')
    .trim();

export interface Item {
  readonly indent: number;
  /** Where its text begins, after the bullet and any box. */
  readonly from: number;
  readonly box?: Slot;
}

/** The status that the mark between a box's brackets gives. */
export function boxSlot(mark: string, from: number, line: number): Slot {
  const status = /[xX✓✔]/.test(mark) ? 'complete' : mark.trim() ? 'in_progress' : 'pending';
  return { line, from, text: mark, status, isBox: true };
}

export function itemAt(text: string, line: number): Item | undefined {
  const match = text.match(/^([ \t]{0,40})(?:[-*+]|\d{1,4}[.)])[ \t]+(?:\[([ xX✓✔~/>-]?)\](?!\()[ \t]*)?/);
  if (!match) return undefined;
  const [whole, indent = '', mark] = match;
  const item = { indent: indent.replaceAll('\t', '    ').length, from: whole.length };
  return mark === undefined ? item : { ...item, box: boxSlot(mark, whole.indexOf('[') + 1, line) };
}

const STATUS_LABEL = new RegExp(String.raw`^[^\p{L}]{0,16}(?:phase )?${STATUS_NAME}[*_\s]{0,4}[:：]`, 'iu');
const INNER_LABEL = new RegExp(String.raw`^[*\s]{0,4}${STATUS_NAME}[*_\s]{0,4}[:：]`, 'iu');

/** A line such as `- **Status:** complete`. It is `unknown` when its word is none of those that Pawl reads. */
export function statusLine(text: string, line: number): Slot | 'unknown' | undefined {
  const label = text.match(STATUS_LABEL)?.[0];
  if (label === undefined) return undefined;
  const bracket = text.slice(label.length).match(/^[\s*]{0,6}\[/)?.[0] ?? '';
  return statusAt(text, label.length + bracket.length, line) ?? 'unknown';
}

/** A status before the title: `[complete] Title`, or an emoji. */
function leadingStatus(text: string, from: number, line: number): { slot: Slot; end: number } | undefined {
  const opener = text.slice(from).match(/^[*`]{0,3}[[(【]/)?.[0] ?? '';
  const slot = statusAt(text, from + opener.length, line);
  if (!slot) return undefined;
  const end = slot.from + slot.text.length;
  const closes = opener ? /^[^\])】]{0,40}[\])】](?!\()[*`]{0,3}/ : /^(?:`|\*\*\s?[:：—-]|[:：])/;
  const closer = text.slice(end).match(closes);
  if (closer) return { slot, end: end + closer[0].length };
  const icon = opener ? '' : (slot.text.match(/^[^\p{L}\s*_`]+/u)?.[0] ?? '');
  const alone = statusAt(text.slice(0, slot.from + icon.length), slot.from, line);
  return icon && alone ? { slot: alone, end: slot.from + icon.length } : undefined;
}

/** After a bare dash or colon, a word is a status only if it ends the line: "Phase 3 - Complete the API" has none. */
const ENDS =
  /^[\s*_`\])）】]*(?:[(（][^)）]*[)）]|[\s,:—–-]*\d{4}[-/.\d]*)?[\s*_.\p{Extended_Pictographic}\p{Variation_Selector}]*$/u;

/** A status after the title: in brackets or backticks, after a dash, or as an emoji. */
function trailingStatus(text: string, from: number, line: number): { slot: Slot; start: number } | undefined {
  const openers = /[[(（【`:：—–|→]|\s-\s|\*\*|\p{Extended_Pictographic}|[✓☐]|(?<=\s)[A-Z_]{4}/gu;
  for (const { 0: opener, index } of text.slice(from).matchAll(openers)) {
    const start = from + index;
    const isIcon = /\p{Extended_Pictographic}|[✓☐]/u.test(opener);
    const after = isIcon || /[A-Z]/.test(opener) ? start : start + opener.length;
    const slot = statusAt(text, after + (text.slice(after).match(INNER_LABEL)?.[0].length ?? 0), line);
    if (!slot) continue;
    const rest = text.slice(slot.from + slot.text.length);
    const bracketed = /[[(（【]/.test(opener) && /^[*`]{0,3}(?:\s?[\])）】,，:;—–-]|\s\d|\s\p{So})/u.test(rest);
    if (bracketed || ENDS.test(rest) || isIcon || (!hasWord(slot) && opener !== '`')) return { slot, start };
  }
  return undefined;
}

/** A heading's or an item's text from `from` on, split into the title and any statuses written around it. */
export function titleAndStatus(text: string, from: number, line: number): { title: string; slots: Slot[] } {
  const leading = leadingStatus(text, from, line);
  const begin = leading?.end ?? from;
  const trailing = trailingStatus(text, begin, line);
  const title = plain(text.slice(begin, trailing?.start)).replace(/^[:：—–-] ?| ?[:：—–|-]$/g, '');
  return { title, slots: [leading?.slot, trailing?.slot].filter((slot) => slot !== undefined) };
}
