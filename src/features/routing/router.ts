import { type Catalog, type Entry, lookUp } from '../../core/content/catalog';
import { type OwnWords, ownWords } from './own-words';
import { meets } from './trigger';

/** The start of an instruction: of the prompt, a sentence or a clause, past any "ok, please". */
const CLAUSE = String.raw`(?:^|[.,;:!?\n] *|\b(?:and|then) )(?:(?:ok|okay|so|now|next|please|go ahead and|(?:can|could) you|let'?s|i(?: want|'d like) you to),? )*`;
const clause = (pattern: string): RegExp => new RegExp(`${CLAUSE}(?:${pattern})`, 'i');

const PLAN_FILE = /(?<![\w./-])(?:[\w./-]{0,200}[/_.-])?(?:plans?(?:[/_.-][\w./-]{0,200})?|tasks)\.md\b/i;
const CARRY_OUT = clause(
  String.raw`(?:execute|implement|carry out|work (?:through|thru)|(?:start|continue|resume) (?:implementing|executing)|run|follow) (?:the |this |that |our |my )?(?:(?:implementation )?plan\b|it\b|[@\x60"']?\S{0,200}\.md)`,
);
const CARRY_OUT_KOREAN = /(?:실행|구현|진행)(?:해|하자|시켜)/;
/** One piece of a plan is no run of it, and neither is work on its text. */
const NOT_THE_PLAN =
  /\b(?:(?:task|step|phase|item|part|section) #?\d|only|first (?:task|step|phase)|don't (?:execute|implement|run|start)|not yet|through (?:the |a )?lint)|\d ?(?:번|단계)|하지 ?[마말]|작성|검토/i;

function namedPlan({ text }: OwnWords): string | undefined {
  const path = PLAN_FILE.exec(text)?.[0];
  if (!path || NOT_THE_PLAN.test(text) || !(CARRY_OUT.test(text) || CARRY_OUT_KOREAN.test(text))) return undefined;
  return /task_plan\.md$/i.test(path) ? 'planning-with-files' : 'subagent-driven-development';
}

/** A trace may also be pasted to be read, filed or ignored. */
const NOT_TO_FIX =
  /\b(?:explain|means?|summari[sz]e|translate|format|pars(?:e|er|ing)|ignore|fyi|example|expected this|(?:ticket|issue|report) for|(?:don't|do not) (?:fix|change|touch)|already fixed)\b|설명|무슨 ?뜻|번역|요약|무시|참고/i;

const pastedTrace = ({ text, trace }: OwnWords): string | undefined =>
  trace && !NOT_TO_FIX.test(text) ? 'bug-fix' : undefined;

const WISH = String.raw`(?:\blet'?s|\blet us|\b(?:i|we)(?: want to| wanna|'d like to| would like to)|\bhelp me)`;
/** What is asked for, up to the word that ends its noun phrase. */
const THING = String.raw`(?:me |us )?(an? |(?:my|our) own |the )?((?:(?!about )[\w'/+#-]+ ){0,4}?[\w'/+#-]+)(?= (?:for|that|which|where|with|to|in|of|on|so|using|from|and|called|like|here)\b|\s*(?:[.,;:!?(\n]|$))`;
const NEW_THING = new RegExp(
  `(?:${WISH} (build|make|create|design|develop|add)|^(?:please )?(?:build|make|create)) ${THING}`,
  'i',
);
/** Anything can be made or added, so those verbs count only for a product. "Build" counts for all but a build's output. */
const PRODUCT =
  /(?:\b(?:app|application|game|tool|feature|system|site|website|dashboard|platform|service|library|plugin|extension|cli|tracker)|bot|to-?do list)$/i;
const CHORE =
  /\b(?:plan|list|image|container|release|version|binary|apk|bundle|package|wheel|build|test|case|table|query|regex|prompt|skill|prototype|poc|script|file|one)s?$/i;
const NEW_THING_KOREAN =
  /(\S+?)(?:[을를도]| 하나| 한번| 좀| 새로| 같이)* ?(?:만들자|만들어 ?(?:보자|볼까|보고 ?싶)|만들고 ?싶|만들까 ?(?:하|해)|개발하자|개발해 ?보자)/;
const CHORE_KOREAN =
  /(?:브랜치|파일|폴더|디렉[터토]리|커밋|pr|테스트|케이스|문서|계획서?|플랜|목록|이슈|태그|함수|변수|스킬|워크트리|백업|스크립트|readme|\.\w+|로|게|록)$/i;
const BRAINSTORM = clause(
  String.raw`(?:help me |(?:i|we) (?:want|need) to |can we )?brainstorm\b(?![^.\n]{0,40}\b(?:names?|titles?)\b)`,
);

const IDEA =
  /\bi(?: have|'ve got|'ve| got) an? (?:\w+ )?idea for an? |\bthinking (?:about|of) building an? |브레인스토밍 ?(?:하자|해)|(?:앱|서비스|기능) 아이디어가 있/i;

function newIdea({ text }: OwnWords): string | undefined {
  const [, verb = '', article = '', thing = ''] = NEW_THING.exec(text) ?? [];
  const korean = /만들|개발/.test(text) ? NEW_THING_KOREAN.exec(text.slice(0, 600))?.[1] : undefined;
  // "Let's build the app" is about compiling it.
  const isNew = /^(?:the )?$/i.test(article)
    ? /^build/i.test(verb) && /\b(?:feature|system)$/i.test(thing) && !/^(?:this|that|on|it)\b/i.test(thing)
    : PRODUCT.test(thing) || (/build|design/i.test(verb) && !CHORE.test(thing));
  const isIdea = BRAINSTORM.test(text) || IDEA.test(text);
  return isNew || isIdea || (korean && !CHORE_KOREAN.test(korean)) ? 'brainstorming' : undefined;
}

const LEAVING =
  /\b(?:i'?m|i am|i'll be) (?:going|heading|off) to (?:bed|sleep)\b|(?:^|[.,!\n] *)(?:going|heading|off) to (?:bed|sleep)\b|\bwhile i(?:'m| am)? (?:sleep|asleep|away)\b|\b(?:i'?m|i am) (?:leaving|done|out|off) for the (?:day|night)\b|자러 ?(?:간다|갈게|갑니다|가요|감)|자고 ?올게|자는 동안|퇴근(?:한다|할게|합니다)/i;
const GO_ON = /\bkeep (?:going|working)\b|\buntil\b|때까지|계속|끝내 ?놔/i;

/** The user says that they will be away. */
export const isLeaving = ({ text }: OwnWords): boolean => LEAVING.test(text);

const handedOver = (words: OwnWords): string | undefined =>
  isLeaving(words) && GO_ON.test(words.text) ? 'autonomous-run' : undefined;

/**
 * The few requests that mean one thing in any conversation. A correction or a follow-up reads like a bug report or a
 * question without what came before it, so all else is left to the model, which has seen that.
 */
const certainRoute = (words: OwnWords): string | undefined =>
  namedPlan(words) ?? handedOver(words) ?? pastedTrace(words) ?? newIdea(words);

const NO_PROCESS =
  'skip the process|skip the workflow|no skills|no playbook|no ceremony|just do it|절차 생략|스킬 쓰지';

export interface Routing {
  readonly entry: Entry | undefined;
  /** Every name whose triggers the prompt meets. */
  readonly triggered: readonly Entry[];
}

/** The playbook or skill that a prompt all but names. A trigger comes first, and a slash command has made its own choice. */
export function route(prompt: string, { entries }: Catalog): Routing {
  const words = ownWords(prompt);
  const isMet = meets(words.text);
  if (/^\s*\/[\w:-]+(\s|$)/.test(prompt.slice(0, 200)) || isMet(NO_PROCESS)) return { entry: undefined, triggered: [] };
  const triggered = entries.filter(({ kind, front }) => kind !== 'principle' && front.triggers?.some(isMet));
  if (triggered.length > 0) return { entry: triggered.length === 1 ? triggered[0] : undefined, triggered };
  const name = certainRoute(words);
  return { entry: name === undefined ? undefined : lookUp(entries, name), triggered };
}

/** `pawl show` works for every skill on every host, whether or not the model may invoke it. */
export const loadCommand = ({ kind, name }: Entry): string =>
  kind === 'playbook' ? `\`pawl start ${name} "GOAL"\`` : `\`pawl show ${name}\``;
