import { STATUS_SPELLINGS, STATUS_WORDS } from '../../lib/languages/task-plan-labels';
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

export const hasWord = ({ text }: Slot): boolean => /\p{L}/u.test(text);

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
