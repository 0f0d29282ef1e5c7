const FAULTS = '(?:errors?|exceptions?|failures?|faults?|problems?|issues)';
const ODD = '(?:edge|corner|boundary|special|error|failure|unusual|exceptional|odd|weird|unhappy|tricky)';
const TESTS = '(?:tests?|specs|test cases?|coverage|test suite|assertions)';

/** One language's words. Each entry is the source of a regular expression, matched against text in lower case. */
export type Vocabulary = Readonly<typeof english>;

export const english = {
  // Labels that give a plan its structure.
  task: 'task',
  step: 'step',
  phase: 'phase|part|stage|milestone|chunk',
  goal: 'goal|objective',
  files: 'files?(?: (?:to \\w+|touched|changed|affected))?|(?:affected|changed) files',
  interfaces: 'interfaces?|signatures?|contract|api',
  consumes: 'consumes|uses|needs|depends on',
  produces: 'produces|provides|exports|exposes',
  run: '(?:re-?)?run|verify|verification|check|execute|commands?|test command',
  expected: 'expected|expect|expects',
  /** In a heading: the task is not to be done. */
  dropped: 'skipped|cancell?ed|dropped|removed|obsolete|superseded',
  /** Opens the quote that tells an agent which skill to use. */
  forAgents: 'for (?:agentic workers|claude|codex|agents?|ai|gemini|cursor)|required sub-skill',
  /** Headings of sections that bind every task. */
  constraints:
    'constraints?|conventions?|invariants?|guardrails?|rules|non-goals?|out of scope|assumptions|boundaries|' +
    'notes? for (?:the )?implement\\w+|implementation notes',
  /** Headings of sections about the plan, which hold no work and bind nothing. */
  closing: 'self[- ]?(?:review|check)|hand-?off|(?:spec|requirements?) coverage|execution options|table of contents',
  /** Headings of sections that explain, in a plan without task headings. */
  background:
    'context|background|overview|summary|goals?|problem|motivation|verification|risks?|notes?|questions|' +
    'files|references|assumptions|out of scope|non-goals|findings|current \\w+|decisions|test plan|alternatives|rationale|why|trade-?offs',
  openQuestions:
    '(?:open|unresolved|outstanding|pending|remaining|unanswered) (?:questions?|issues?|points?|decisions?|items?)|' +
    'unknowns|to be decided',
  requirements: 'requirements?|acceptance criteria',
  none: 'none|nothing|n/a|no open \\w+|(?<!un)resolved|(?<!un)answered|(?<!be |un)decided|answer(?=:)|decision(?=:)',

  // What a files block says of a path.
  create: 'create[sd]?|new(?: file)?|add|generate',
  modify: 'modif(?:y|ie[sd])|update|edit|change|rewrite|replace|extend|append|insert|refactor',
  delete: 'delete|remove',
  move: 'move[sd]?|moving|rename|extract|split|copy|promote',
  test: 'tests?',
  read: "read(?: only)?|reference|verify|inspect|review|check|see|keep|unchanged|do not \\w+|don't \\w+|no changes?",

  // What a command is expected to do.
  fails:
    'fail(?:s|ed|ing|ures?)?|red|non-?zero|exits?(?: with)?(?: code| status)? `?[1-9]\\d*|' +
    "(?:compile|compilation|build|import|type) errors?|(?:does not|doesn't|won't) (?:compile|build)|\\w{3,30}error",
  passes:
    'pass(?:es|ed|ing)?|green|ok|succe\\w+|clean(?:ly)?|exits?(?: code)? `?0|' +
    '(?:no|0|zero|without|not an?)(?: \\w+){0,2} (?:fail\\w*|errors?)',
  finds: 'match(?:es|ing)?|hits?|found|finds?|lines?|shows?|prints?|present|appears?|exists?',
  findsNothing:
    '(?:no|zero|0)(?: \\w+)? (?:match(?:es)?|output|results?|hits?|lines|occurrences|references)|nothing|empty|none',
  /** Either outcome may be right. */
  mayFail: '(?:may|might|could) (?:still )?fail|(?:known|pre-?existing)(?: \\S+){0,3} fail\\w*|no new failures',
  beforehand: 'before(?: the)? (?:implement\\w+|fix|change)',
  byHand: 'manual(?:ly)?|by hand|visual(?:ly)?|in (?:the|a|your) browser|eyeball',

  // Placeholders.
  /** A mark that is a placeholder wherever it stands. */
  undecided:
    'tb[dc]|t\\.b\\.d|(?:to|yet to) be (?:determined|decided|defined|filled(?: in| out)?|confirmed|figured out|' +
    'worked out|specified|finali[sz]ed|fleshed out)(?! (?:by|from|in|at|as|with|on|before|when))|' +
    'not yet (?:decided|determined)|(?:details?|specifics|code|more|content) to (?:follow|come)|' +
    'fill (?:in|out) (?:the (?:\\S+ )?|these |those )?(?:details|blanks|rest|specifics)|fill (?:me|this|it) in|lorem ipsum',
  /** Puts work off, which may also be a fair remark on scope. */
  later:
    '(?:implement|decide|determine|define|fill|figure|work|sort|flesh|finish|complete|write|written|add|do|done|' +
    'handle|design|specif|address|revisit|come back|return to|get back|wire|choose|chosen|pick|deal|settle|provide|finali[sz]e)(?:e?d|ing|y|ied)?' +
    '(?: \\S+){0,6} (?:later|at a later \\w+|at some point|afterwards|eventually|(?:when|once) (?:we|you|it|that|this)\\S* (?:get|know|see|need|come|is clear|are clear)\\w*|as (?:we|you) go|another time|in (?:the )?future|down the (?:road|line))|' +
    'to be (?:implemented|written|done|added|completed|designed)|coming soon|^(?:come back to|revisit|circle back|defer|postpone|punt)|^(?:this is )?(?:just )?(?:a )?placeholder(?= for| until| only|[ .!]*$)|undecided|^(?:[a-z]+:? ){0,3}(?:deferred|postponed|to come|still (?:open|unknown|unclear))(?=(?: for now)?[ .!)]*$)|^skip (?:this |it )?for now|^pending(?=[ .!)]*$)|(?:defer|postpone)(?: \\S+){0,4} (?:later|for now)|open question|needs? (?:more|further) (?:thought|discussion|design)|' +
    '(?:still|yet) (?:needs? )?to (?:be )?(?:decide|determine|figure|work out)\\w*|' +
    "(?:have not|haven't|not) (?:been )?decided|not sure (?:yet|how|which|what)|" +
    'left (?:as an exercise|open|blank|(?:up )?to the (?:implementer|reader|developer|engineer))|leav\\w+(?: \\S+){0,4} (?:for (?:now|later|a follow-?up)|blank|open|unimplemented)|' +
    '(?:decide|determine|figure|work)\\w*(?: \\S+){0,4} (?:during implementation|(?:when|while) implementing|at implementation time)|' +
    'fill in the \\S+ logic|(?:details|decision|design) (?:is |are )?pending|pending (?:a )?(?:decision|design)|' +
    '\\w+ goes here|^(?:placeholder|wip|tba)(?=[ .!)]*$)',
  /** Some later time, with no word on what for. */
  someday:
    '(?:(?:for|until) later|some other time|in due course|in a (?:later|future|follow-?up)(?: \\w+)?|for the time being)(?=[ .!)]*$)',
  /** In a comment or an error message: the body is still to be written. */
  stub:
    'not (?:yet )?implemented|unimplemented|implement (?:me|this|later|here)|(?:code|logic|implementation|body) (?:goes )?here|' +
    'fill (?:this |me )?in|to be implemented|^(?:placeholder|stub)(?: implementation)?(?=[ .!)]*$)',
  /** Speaks about a mark, or rules a thing out. */
  denies:
    "no|not|never|without|don't|avoid|remov\\w+|delet\\w+|replac\\w+|resolv\\w+|grep|search|scan|contains?|mentions?|" +
    'says?|shows?|displays?|prints?|renders?|label(?:l?ed)?|marked|already|existing|out of scope',

  /** Error handling, validation, edge cases and their kin. */
  care:
    `${FAULTS}[- ](?:handl\\w+|check\\w*|recovery|management)|${ODD}[- ](?:cases?|conditions?|paths?|scenarios?|inputs?|situations?|states?|modes?)|` +
    `(?:handl\\w+|deal\\w* with|catch\\w*|(?:guard|harden|protect|defend)\\w*(?: \\S+){0,3} against|cope with|account for|take care of|manag\\w+)(?: \\S+){0,4} (?:${FAULTS}|(?:bad|invalid|unexpected|malformed) \\w+)|` +
    `${FAULTS}(?: \\S+){0,3} (?:handled|caught|dealt with)|validations?|validated|validate(?= (?:as|where|if|accordingly|\\w+ly))|try[/-]catch|sanit[iy]\\w+(?: checks?)?|` +
    '(?:validate|check)(?: \\S+){0,2} (?:inputs?|arguments|params|parameters|data|everything|payloads?|requests?|fields)|' +
    'robust\\w*|resilient|bullet-?proof|production[- ]ready|defensive \\w+|safeguards|(?:safety|null|input|bounds) checks|' +
    'fails? gracefully|guards|guard clauses|(?:anything|whatever|what|things)(?: \\S+){0,3} wrong|(?:necessary|appropriate|proper) (?:checks|guards|logging)',
  hedge:
    'appropriate(?:ly)?|proper(?:ly)?|suitabl[ey]|adequate(?:ly)?|sensibl[ey]|reasonabl[ey]|graceful(?:ly)?|necessary|' +
    'relevant|robust(?:ly)?|comprehensive|thorough(?:ly)?|correctly|accordingly|as (?:needed|required)|as you see fit|' +
    'wher(?:ev)?er? (?:needed|required|applicable|it makes sense)|if needed|etc|and so on|various|any|usual|better|good',
  /** Verbs that ask for something to be put in. */
  asks:
    'add\\w*|implement\\w*|includ\\w+|handl\\w+|ensure|make(?: sure)?|put|deal|cover\\w*|consider|address|improve|' +
    "apply|provide|harden|catch|guard|account|take care|remember|don't forget|sanitize|think|watch out|mind|wire|build in",
  /** Says what is to happen. */
  outcome:
    'returns?|returning|throws?|throwing|raises?|raising|rejects?|rejecting|responds?|exits?|logs? (?:a|the)|falls? back|' +
    'asserts?|asserting|expects?|expecting|equals?|proving|proves?|tests? that \\w+s',
  /** Says which case. */
  specific:
    'retry(?:ing)? \\w+|(?:when|if)(?= (?!needed|necessary|appropriate|required|any))|' +
    'by \\w+ing|such as|e\\.g|must (?:be|not|have|match)(?! handled| validated)|at (?:least|most)|empty|negative|missing|' +
    'timeouts?|duplicates?',
  asksForTests:
    `(?:write|writing|add|adding|create|implement|include|provide|author|put together|come up with|flesh out|backfill|needs?)(?: \\S+){0,5} ${TESTS}` +
    '(?! (?:scripts?|commands?|targets?|config\\w*|runner|dependenc\\w+|director\\w+|folder|fixtures?|helpers?|data|jobs?|step|results?|account|user|database))|' +
    `cover(?: \\S+){0,6} (?:with|by|in)(?: \\S+){0,2} ${TESTS}|${TESTS}(?: \\S+){0,5} be (?:written|added)|` +
    '(?:is|are|be)(?: \\w+ly| well)? (?:unit[- ]tested|tested|covered by tests)|^unit[- ]test (?:the|this|it|every\\w*|all)|' +
    '^(?:now |then |also )?test (?:the above|everything|(?:it|this|everything) (?:all|thoroughly|properly|well))|^(?:unit )?tests for|(?:good|full|adequate|sufficient|proper|ensure|improve|increase)(?: test)? coverage|^test (?:the |all )?(?:happy|edge|error|main|each|every|new)|(?:back|backed|accompan\\w+)(?: \\S+){0,4} tests',
  /** Tests as the object of a sentence, whatever its verb. */
  tests: `(?:tests|test (?:cases?|suite|coverage)|unit[- ]test\\w*|testing)`,
  /** Running, confirming or waiting, as against writing. */
  observes:
    '(?:re-?)?run\\w*|verif\\w+|confirm\\w*|check|watch|wait|after|before|until|depends?|requires?|blocked|review|read|' +
    'pass\\w*|fail\\w*|green|fix|update|delete|remove|move|merge\\w*|mark|done|complete[sd]?|start|continue|proceed|go to',
  /** Likens this work to other work. */
  likeness:
    'similar(?:ly)?|same|identical(?:ly)?|analogous(?:ly)?|like(?:wise)?|as (?:in|for|with|per|above|before|we did|done|shown|described)|' +
    'see|refer|consult|repeat|mirror\\w*|follow\\w*|copy|replicate|redo|ditto|adapt|per|reuse the (?:approach|code|pattern|steps)|' +
    'along the lines|the way|(?:same|this) (?:way|manner)|counterpart|equivalent|parallels?|(?:done|shown|described|explained) (?:in|for)|clone|duplicate|as a (?:template|guide|model|reference)|model\\w* (?:\\w+ )?(?:on|after)|based on|cf|(?:do|did) (?:what|as)|(?:approach|pattern|template|steps) (?:from|of|in)',
  /** Another task or step, named without a number. */
  elsewhere:
    '(?:previous|prior|earlier|preceding|last|above|first|other) (?:task|step|one)s?|(?:task|step) above|' +
    '^(?:do the )?(?:same )?as (?:above|before)(?=[ .!)]*$)|^ditto|^see above',
  /** Opens or ends a sentence that asks for code. */
  codes:
    '^(?:now |then |next,? |also )?(?:implement|write|create|add|build(?! and | the (?:app|project)| ?$)|define|wire|hook|refactor|update|modify|change|extend|make|' +
    'persist|store|render|parse|compute|calculate|emit|migrate|register|enable|rewrite|introduce|integrate|fix|convert|expose|support|develop|code up|set up|connect|finish|complete|replace|' +
    '(?:minimal )?implementation)',
  /** A step that checks, commits or documents. */
  notCoding:
    'commit|push|pull request|pr|readme|changelog|docs?|document\\w*|branch|worktree|director(?:y|ies)|folder|make sure|' +
    'issue|notes?|version|release|screenshots?|hand-?off|dependenc(?:y|ies)|tag',
  /** In a comment: something is left out. */
  omitted:
    '^(?:and )?(?:the )?(?:rest|remainder)|^(?:and |add )?(?:the )?(?:remaining|more|other|others|additional|further)|continues?(?=[ .)]*$)|truncated|' +
    'omitted|for brevity|elided|^snip|^and so on|^etc|left out|not shown|^(?:same|similar(?:ly)?|repeat) for',
  /** What is left out is still to be invented. */
  unwritten:
    'etc|and so on|and so forth|implement\\w*|more|additional|similar(?:ly)?|same for|repeat|logic|fix|add|handle|brevity|as needed',
  /** What is left out exists already. */
  kept:
    'existing|unchanged|untouched|same as|as before|as is|as above|keep|kept|stays?|remains?|current|original|previous|' +
    'already|preserved?|verbatim|no changes?|(?:is|are) the same|from (?:step|task)',
  /** Introduces code as it is before the change. */
  oldCode: 'before|old|current(?:ly)?|existing|find|locate|remove|delete|replace (?:this|the following)|was',
  /** Words that carry no content of their own. */
  filler:
    'the|an?|to|what|could|go|about|few|does|for|of|in|on|and|or|as|is|are|be|it|its|this|that|these|those|all|some|with|here|there|we|you|should|' +
    'will|also|then|now|just|please|too|above|code|other|possible|potential|everything|do|use|way|but|up|sure|can|may|unit',

  /** A step that runs or looks at something, and writes nothing. */
  onlyRuns:
    '^(?:now |then )?(?:(?:re-?)?run|see|watch|verify|confirm|check|test|build(?= and | ?$)|lint|type-?check|green|red)',
  /** The title of a task that only confirms the others' work. */
  verifies:
    '^(?:final|full|manual|end-to-end|e2e|run (?:the )?(?:full|whole|all))\\b.*\\b(?:check|test|suite|review|pass|qa)\\w*|verif\\w*|' +
    '(?:smoke|sanity|regression|acceptance) (?:test|check)\\w*|(?:final|integration|manual) validation|^checkpoint',
  /** The title of a section of tests that are written before their code. */
  testsFirst: 'tests? first|tests? \\(tdd|failing tests?|red phase|tests?.{0,40}must (?:fail|complete before)',
  /** The whole title of a section of tests. */
  onlyTests: '^(?:(?:unit|integration|add|write) )?test(?:s|ing)(?= ?$)',
};
