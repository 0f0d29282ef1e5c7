import type { Facts } from '../../core/run/facts';
import { ownWords } from '../routing/own-words';

const WITHOUT = String.raw`(?<!(?:don'?t|do not|never|not to) )\b(?:skip(?:ping)?|no|without|forget|drop|don'?t (?:bother with|use|load|need|want|do)|do not (?:use|load|do)|no need (?:for|to use))(?: (?:the|any|all|a|your|that|this|whole|usual|full|of))*`;
const KOREAN_WITHOUT =
  '(?:[은는을를도] ?| )?(?:다 |전부 |같은 ?거 )?(?:없이|생략|건너뛰|건너 뛰|스킵|빼고|필요 ?없|(?:쓰|하|돌리|실행하|사용하|타)지 ?(?:말|마)|안 ?(?:해도|돌려도|써도))';
/** "No process is listening" and "without the workflow file" are about something else. */
const ENDS = String.raw`(?=\s*(?:$|[\n,.;:!)—–-]|(?:and|or|just|here|please|pls|for|on this|this time|today|needed|stuff|from now)\b))`;

const WISHES = {
  process: new RegExp(
    `${WITHOUT} (?:process|ceremony|ceremonies|workflows?|playbooks?|skills?|pawl|formalities|brainstorm(?:ing)?|planning)${ENDS}|\\bjust do it\\b|(?:절차|프로세스|스킬|플레이북|워크플로우?|브레인스토밍|pawl)${KOREAN_WITHOUT}|그냥 바로`,
    'i',
  ),
  tests: new RegExp(
    String.raw`(?<!(?:don'?t|do not|never|not to) )\bskip(?: running)?(?: the)? (?:tests|testing)${ENDS}|\b(?:don'?t|do not|no need to|never|without)(?: bother)? run(?:ning)?(?: the| any)? tests?\b|\bno (?:tests?|testing) (?:needed|necessary|required)|\bno need to test\b|테스트(?:[은는를도] ?| )?(?:생략|건너뛰|스킵|(?:하|돌리|실행하)지 ?(?:말|마)|안 ?(?:해도|돌려도))`,
    'i',
  ),
  review: new RegExp(`${WITHOUT} (?:code )?review(?:er)?s?${ENDS}|(?:리뷰|검토)${KOREAN_WITHOUT}`, 'i'),
};

const LASTING = /\b(from now on|(this|the|whole) session|for the rest|today)\b|앞으로|이번 ?세션|오늘은/i;

export type Wish = keyof typeof WISHES;

export const saysToSkip = (wish: Wish, prompt: string): boolean => WISHES[wish].test(ownWords(prompt).text);

/** The user ruled it out in this turn's prompt, or earlier for the whole session. */
export const ruledOut = (wish: Wish, facts: Facts): boolean =>
  facts
    .sessionLog('prompted')
    .some(({ text }, n, all) => (n === all.length - 1 || LASTING.test(text)) && saysToSkip(wish, text));
