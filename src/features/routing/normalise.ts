import { moodOf } from './mood';
import type { OwnWords } from './own-words';
import { corrected } from './typos';

const CJK = '\\u1100-\\u11ff\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af';
const SCRIPT_EDGE = new RegExp(`(?<=[${CJK}])(?=[a-z\\d#])|(?<=[a-z\\d])(?=[${CJK}])`, 'g');
const SPACE_IN_CJK = new RegExp(`(?<=[${CJK}]) (?=[${CJK}])`, 'g');
const CJK_CHARACTER = new RegExp(`[${CJK}]`, 'g');

/** Quoted words are mentioned, not meant: `change the title to "Performance Review"`. */
const QUOTED =
  /"[^"\n]{0,300}"|“[^”\n]{0,300}”|「[^」\n]{0,300}」|`[^`\n]{0,300}`|(?<![a-zA-Z\d])'[^'\n]{1,300}'(?![a-zA-Z\d])/g;
const WORD = /[\w@~/#](?:[\w./@#:%-]{0,200}[\w%/])?/g;

/** What a word stands for, where its spelling would only mislead. The first that fits is taken. */
const STAND_INS: readonly (readonly [RegExp, string])[] = [
  [/(^|[/_-])plans?\b.*\.md$/i, '#plan #file'],
  [/(^|\/)SKILL\.md$|skills\/[\w-]/i, 'skill #file'],
  [/(^|\/)(handoff|handover|resume)[\w-]*\.md$/i, 'handoff #file'],
  [
    /\.(cpuprofile|heapsnapshot|hprof|pprof|jfr|har|dmp|prof|trace|pcap)$|(jstack|trace|dump|flame|speedscope|profile)[\d-]*\.(txt|json|svg|out|log|gz)$|^perf\.data$/i,
    '#capture',
  ],
  [/\/pull\/\d|^#\d+$/, 'pr #number'],
  [/^(claude|agents)\.md$/i, 'instructions #file'],
  [/^(node|next|vue)\.js$|^console\.log$|^(a\/b|ci\/cd|async\/await)$/i, '$&'],
  [/^w\/$/i, 'with'],
  [/^w\/o$/i, 'without'],
  [/\/|\w\.[a-z]\w{0,5}(:\d+)*$/i, '#file'],
  [/^(40[0-9]|422|429|50[0-4])s?$/, '#status'],
  [/^[\d.-]+(ms|s|secs?|m|mins?|h|hrs?)$/i, '#time'],
  [/^\d+fps$/i, '#number fps'],
  [/^[\d.]+[kmg]b$/i, '#size'],
  [/^[A-Z]\w+(Error|Exception)$|^E[A-Z]{5,}$/, 'exception #name'],
  [/^\d[\d.-]*(%|k|x|st|nd|rd|th)?$/i, '#number'],
  [/^[a-z]{2,}[A-Z]|^[A-Z][a-z]+[A-Z][a-z]|\w_\w/, '#name'],
];

const AMOUNT = '(?:#number|#status|an?|one|two|three|four|five|six|ten|twenty|thirty|several|few|한|두|몇)';
const DURATION = new RegExp(
  `(?<=^| )${AMOUNT}[ +]{0,3}(?:(?:ms|seconds?|secs?|minutes?|mins?|hours?)\\b|초|분|시간)`,
  'g',
);

/** Lower case, with one space between words and none inside Korean, whose spacing varies from writer to writer. */
export const spelled = (text: string): string =>
  text
    .toLowerCase()
    .replaceAll("'", '')
    .replace(SCRIPT_EDGE, ' ')
    .replace(/[\s!-"$-)+\-/:-@[-\]_`{-~]+/g, ' ')
    .replace(SPACE_IN_CJK, '')
    .trim();

function standIn(word: string): string {
  const found = STAND_INS.find(([pattern]) => pattern.test(word))?.[1];
  return found === undefined ? corrected(word) : ` ${found === '$&' ? word.replace(/\W/g, '') : found} `;
}

const TINY_WORDS = 4;
const SHORT_WORDS = 7;
const LONG_WORDS = 14;

/**
 * A prompt as triggers see it: words between single spaces, `.` at the start of each sentence, `,` at the start of each
 * clause, and `#signs` for what was seen but not spelled.
 */
export function normalise({ text, trace, logError }: OwnWords): string {
  const marked = text
    .replace(QUOTED, (quote) => (/^`\S+`$/.test(quote) && /[./]/.test(quote) ? quote.slice(1, -1) : ' #quote '))
    .replace(WORD, standIn)
    .replace(/[.!?\n。]+/g, ' . ')
    .replace(/[,;:()、—–*^]+| - /g, ' , ');
  const words = spelled(marked.replace(/ +/g, ' ').replace(DURATION, ' #time '));
  const length =
    words.split(' ').filter((word) => /\w/.test(word)).length + (words.match(CJK_CHARACTER)?.length ?? 0) / 2;
  const signs = {
    '#trace': trace,
    '#log': logError,
    '#question': /\?/.test(text),
    '#tiny': length <= TINY_WORDS && !trace,
    '#short': length <= SHORT_WORDS && !trace,
    '#long': length >= LONG_WORDS,
  };
  const seen = Object.entries(signs).flatMap(([sign, present]) => (present ? [sign] : []));
  return ` . ${words} . ${[...seen, moodOf(words, signs['#question']) ?? ''].join(' ')} `;
}
