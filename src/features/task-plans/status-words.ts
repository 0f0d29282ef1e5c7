import type { KnownStatus, Slot } from './task-plan';

/** In this order, so that "not started" and "미완료" are found before the words inside them. */
const WORDS: Readonly<Record<KnownStatus, string>> = {
  unverified: 'unverified|not verified|미검증|검증 ?안 ?됨|未验证|未驗證|未検証',
  pending:
    'pending|not[ _-]?(?:yet )?(?:started|done|complete)|incomplete|to[ _-]?do|planned|queued|deferred|대기(?: ?중)?|미완료|미착수|예정|시작 ?전|待(?:开始|办|处理|执行|完成|定)|未(?:开始|開始|完成|着手|完了)|pendiente|ausstehend',
  in_progress:
    'in[ _-]?progress|wip|ongoing|doing|started|active|current|partial(?:ly (?:complete|done))?|진행(?: ?중)?|进行中|進行中|部分完成|作業中|en (?:curso|progreso)|in (?:arbeit|bearbeitung)',
  blocked: 'blocked|on[ _-]hold|차단됨?|막힘|보류|已?阻塞|受阻|ブロック中?|bloquead[oa]|blockiert',
  complete: 'completed?|done|finished|완료됨?|已?完成|完了|completad[oa]|abgeschlossen|erledigt',
};

const EMOJI: Readonly<Record<KnownStatus, readonly string[]>> = {
  unverified: ['❓'],
  pending: ['⏳', '⬜', '🔲', '☐', '⏸', '⚪'],
  in_progress: ['🔄', '🚧', '🟡', '▶', '🔨'],
  blocked: ['⛔', '🚫', '🛑'],
  complete: ['✅', '✔', '✓', '☑', '🟢'],
};

const STATUSES = Object.keys(WORDS) as KnownStatus[];
const ANY_EMOJI = `(?:${Object.values(EMOJI).flat().join('|')})\\ufe0f?`;
const ANY_WORD = STATUSES.map((status) => `(?<${status}>${WORDS[status]})`).join('|');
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

const SPELLINGS: readonly (readonly [RegExp, Readonly<Record<KnownStatus, string>>])[] = [
  [
    /\p{sc=Hangul}/u,
    { pending: '대기', in_progress: '진행 중', complete: '완료', blocked: '차단됨', unverified: '미검증' },
  ],
  [
    /完了|着手|検|作業|進|\p{sc=Katakana}/u,
    { pending: '未着手', in_progress: '進行中', complete: '完了', blocked: 'ブロック中', unverified: '未検証' },
  ],
  [
    /\p{sc=Han}/u,
    { pending: '待开始', in_progress: '进行中', complete: '已完成', blocked: '阻塞', unverified: '未验证' },
  ],
];

const WORD_PART = /\p{L}.*/u;

function wordLike(old: string, status: KnownStatus): string {
  const translated = SPELLINGS.find(([script]) => script.test(old))?.[1][status];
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
