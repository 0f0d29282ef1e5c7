import { HAN_DIGIT, STEP_AFTER_NUMBER } from '../../../lib/languages/plan-phrases';
import { matcher, says, words } from '../../../lib/languages/words';

export interface TaskHeading {
  readonly id: string;
  readonly title: string;
  readonly struck: boolean;
  /** No colon or dash follows the id, as in "Task 10 audit results", which may be about a task and not one. */
  readonly doubtful: boolean;
}

const ID = `[a-z]{0,3}[-.]?\\d{1,5}(?:[.-]\\d{1,4}){0,3}(?:[.-]?[a-z]\\d?(?![a-z]))?|[a-z](?![a-z])|[ivx]{2,5}(?![a-z])|${HAN_DIGIT}{1,3}`;
/** Emoji, a box or a section number before the word. */
const ORNAMENT = '(?:\\[[ x]\\]|[^\\w\\u3040-\\ud7a3]|\\d{1,3}[.)]){0,8}';
const matchTask = matcher(
  `^${ORNAMENT}(?:${words('phase')} ?\\w{1,3}[ ,:/·—–-]{1,4})?${words('task')}[ \\u3000#-]{0,3}(${ID})(?![a-z\\d])` +
    '( ?[(（\\[][^)）\\]]{0,60}[)）\\]])?[ \\u3000*]{0,4}([:：.、．)—–―|·-]{1,2}|$)?',
);
const matchStep = matcher(
  `^${ORNAMENT}(?:${words('step')} ?(?:${ID})|${STEP_AFTER_NUMBER})` +
    '(?: ?[(（][^)）]{0,60}[)）])?(?:[ *]{0,3}(?:[:：.、)—–-]|$)|(?<=\\*\\*[^*]{1,20}) )',
);

const halfWidth = (text: string): string => text.replace(/[０-９]/g, (digit) => digit.normalize('NFKC'));

export function taskHeading(text: string): TaskHeading | undefined {
  const bare = text
    .slice(0, 1000)
    .replaceAll('~~', '')
    .replace(/^(\*\*|__)(.*?)\1/, '$2');
  const [whole, id, remark = '', separator] = matchTask(halfWidth(bare)) ?? [];
  if (!whole || !id || (separator === undefined && !/\d/.test(id))) return undefined;
  const title = bare.slice(whole.length).trim();
  const verdict = title.match(/(?:[—–-] \*\*|[(（[])\**([^*()（）[\]]{1,12})[*)）\]]+$/)?.[1] ?? remark.slice(0, 14);
  // "Orders (cancelled)" is a title, and leaving a task out by mistake is worse than running one.
  const isDropped =
    says('dropped', verdict) && !/[a-z]/.test(verdict.replace(/skipped/i, '')) && !/\w \w/.test(verdict);
  const struck = /^\W{0,6}~~|[:：] ?~~[^~]+~~$/.test(text.slice(0, 1000)) || isDropped;
  return { id, title, struck, doubtful: separator === undefined };
}

/** The "Step 2:" that opens a line, with whatever bullet, box or heading mark comes before it. */
export function stepLabel(line: string): string | undefined {
  const text = line.trimStart();
  const label = matchStep(halfWidth(text.slice(0, 120)))?.[0];
  return label && line.slice(0, line.length - text.length + label.length);
}
