import { ACTIONS } from './words/actions';

const OPENERS =
  /^(?:(?:ok|okay|so|and|but|also|hey|hi|hmm+|ugh|wtf|well|now|oh|btw|fyi|please|pls|just|then|always|actually|next up|[.,]|(?:thanks|thank you|great|nice|cool|perfect|sorry|next|help|oops) [.,]) )*/;

/** Verbs that open an order, beside those of the word classes. */
const OTHER_VERBS = `analyse analyze answer apply ask attach be bring call cancel capitalize check close comment commit copy cut deploy describe
  design disable dont do draft drive edit find format get go have help improve install keep kill leave lets list look mock never open paste pick
  plan print profile prototype push read rebase rebuild reduce refactor remind rerun reset restart revert say squeeze stash summarise summarize
  take teach tell test translate try uncomment undo upgrade wait walk watch wrap
  count debug explain generate give handle hide investigate notify optimize pause review save send show speed stop trace`;
const VERB_CLASSES = ['build', 'reshape', 'shift', 'tweak', 'merge', 'execute'] as const;
const ORDERS = new Set([
  ...OTHER_VERBS.split(/\s+/),
  ...VERB_CLASSES.flatMap((name) => ACTIONS[name].join('|').split('|')).map((phrase) => phrase.split(' ')[0]),
]);

const QUESTIONS =
  /^(how|hows|why|where|wheres|what|whats|which|who|whos|is|are|was|does|did|should|would|could|can|will|has|when (do|does|did|is|are|was|should|would)|do (we|you|i|the|any|our))\b/;
const REQUESTS = /^(can|could|would|will) (you|u)\b/;
/** Talk about the people in the conversation, or an answer to the agent. */
const TALK =
  /^(i|im|ill|ive|id|you|youre|we|were(?! \w+ing)|well|want|need|thinking|about|that|thats|its|it (is|was|works|worked|looks|seems)|this (is|was|one|looks)|yes|yeah|yep|no|nope|sure|sounds|looks|thanks|thank|good|great|nice|perfect|cool|sorry|option|see|my (team|boss|manager|colleague|coworker))\b/;

/** After a word that could be a verb, these show it to be a noun: "support says", "sort is wrong". */
export const AFTER_A_NOUN =
  /^ (is|isnt|are|was|has|says|got|keeps|fails|takes|seems|doesnt|shows|returns|goes|gives|used|broke|crashes|link|button|page|view|screen|rendering|ticket|still|never)\b/;

/** A subject of a few words and then its verb, though the first word could open an order: "print view drops a column". */
const SUBJECT_AND_VERB =
  /^[a-z]+ (?:(?!(?:the|an?|this|that|these|my|our|it|me|if|when|whether|how|why|what|which|where|who|whatever|so|and|sure|until) )[a-z#]+ ){0,3}(?:is|isnt|doesnt|wont|fails|crashes|loses|drops|skips|ignores|wipes|removes|deletes|adds|creates|gives|goes|leaves|takes|shows|sends|throws|keeps|does|chops|cuts|breaks|hangs) /;

/** An unknown first word with an object after it is a verb: "sketch three layouts". */
const VERB_AND_OBJECT =
  /^(?!(when|whenever|after|before|if|once|since|on|in|at|for|with|every|sometimes|half|all|both|some|many|most|several|two|three|today|yesterday|somehow|suddenly|apparently|only|even|heres?|theres?) |\w+(ing|ed|s) )[a-z]+ (the|an?|this|these|my|our|it|me|some|something|two|three|each|every|people|users|out|up|on) /;

const KOREAN_ORDER =
  /(줘|줄래|주세요|주실|주라|하자|보자|가자|[이치누추]자|놔|해봐|봐|해라|하세요|바꿔|해놔|부탁|싶어|싶다|싶은데|좋겠어|야돼|야해|할게|올게|갈게|예정|[만게좀서복]해|추가|구현|수있게)요?$/;
const KOREAN_QUESTION = /(까|까요|[있없하되했됐았었]나요|[인은한건뭔]가요|는지|건가|거야|뭐야|어때|니|냐)$/;
const KOREAN = /[가-힣]$/;

/** Whether a normalised text opens with a question, an order or a report. Small talk is none of them. */
export function moodOf(words: string, hasQuestionMark: boolean): '#asks' | '#order' | '#report' | undefined {
  const text = words.replace(OPENERS, '');
  const bare = text.replace(/[ .,]+$/, '');
  if (KOREAN.test(bare)) {
    if (KOREAN_ORDER.test(bare)) return '#order';
    return hasQuestionMark || KOREAN_QUESTION.test(bare) ? '#asks' : '#report';
  }
  const [first = ''] = text.split(' ', 1);
  if (REQUESTS.test(text)) return '#order';
  if (QUESTIONS.test(text)) return '#asks';
  if (ORDERS.has(first) && SUBJECT_AND_VERB.test(text)) return '#report';
  if (ORDERS.has(first) && !AFTER_A_NOUN.test(text.slice(first.length))) return '#order';
  if (TALK.test(text)) return undefined;
  return VERB_AND_OBJECT.test(text) ? '#order' : '#report';
}
