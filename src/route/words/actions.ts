/** What the user asks to have done. */
export const ACTIONS = {
  build: [
    'add|implement|build|create|make a|make an|make me|write a|write an|introduce|support|integrate|hook up|wire up|set up',
    'develop|allow|enable|let users|let people|let me|let admins|let customers|let the|let them|extend|expose|offer|provide|scaffold',
    '추가해|추가하|추가좀|구현|만들어줘|만들어주|만들어봐|만들어볼|만들어보|만들고싶|만들자|넣어|넣자|붙여|개발해|연동|지원하게|지원했으면|지원해|도입해|追加|実装|作って|添加|实现|加一个|加个|增加|新增|做一个',
    '만들어야|추가해야|넣고싶|넣을|작성해줘|対応して|支持',
  ],
  /** Verbs that, as an order, describe what the product should newly do. */
  specify: [
    'send|show|notify|display|email|cache|store|save|track|log|require|block|limit|redirect|give|generate|sync|schedule',
    'warn|remember|validate|hide|lock|expire|paginate|retry|queue|highlight|group|prompt|charge|record|alert|auto*',
    'handle|put a|put an|make the|load|export|import|filter|sort|accept|reject|prevent|restrict|encrypt|upload|sign|ask for|offer|count|mark|attach',
    'give admins|give users|보여줘',
  ],
  wish: [
    'be able to|make it possible|make it so|a way to|a way for|ability to|option to|would be nice|would be great|itd be nice',
    'new feature|feature request|we need a|we need an|i need a|i need an|i want a|i want an|we want a|id like a|id like an',
    'users want|customers want|users can|so users|so people|so that users|asking for a|asked for a',
    '수있게|수있도록|수있으면|기능이필요|기능필요|되게해|되도록|면좋겠|できるように',
    'be handy|be useful|be cool|be good if|be good to|nice to have|id love|would love|i wish|can we get|can we have|could we have|we need|we want|i want the|i want it to|i want to add|i want to let',
    'should have|should get|needs a|needs to support|new endpoint|new page|new command|new screen|new option|new setting|keep asking for|as a user|as an admin',
    '게해줘|게해주|게하고싶|게만들|게바꿔|도록해|했으면|있으면좋|하는기능|ようにして|したい|希望能',
    'i need the|i need it to|i need to be|users need|customers need|admins need|people need|should be possible|downloadable|sortable|searchable|configurable|editable|clickable|filterable|collapsible|resizable|draggable|shareable',
    '^need a|^need an|^want a|i need support|would like a|would like to see',
    'i want users|i want people|i want customers|want users to|want people to|want admins to',
  ],
  repair: [
    'fix|debug|troubleshoot|track down|root cause|real cause|find the cause|look into why|figure out why|find out why',
    'whats going on|whats wrong|what went wrong|고쳐|고치|디버깅|원인|해결해|잡아줘|좀봐줘|봐주|한번봐|直して|修正して|修一下|修复|排查',
    'dig in|look into|take a look|whats up with|any idea why|sort it out|get to the bottom|확인해|확인좀|왜이래|왜이러|왜그래|arregla*|corrige*|behebe*',
  ],
  reshape: [
    'split|extract|restructure|reorganize|reorganise|simplify|untangle|decouple|consolidate|dedupe|deduplicate|unify|inline',
    'modularize|modularise|break up|break apart|factor out|clean up|tidy|flatten|collapse|modernize|modernise',
    '분리해|분리하|나눠|쪼개|추출|정리해|합쳐|통합해|빼줘|빼내|옮겨|단순화|拆成|拆分|分割',
    'carve|tease apart|disentangle|rework|streamline|dry up|dry out|centralize|centralise|isolate|encapsulate|abstract|reduce the duplication|de duplicate|split up|reshape',
    '구조좀|구조를바|구조개선|공통화|모듈화|쪼개자|나누자|묶어|걷어내|整理して|切り出',
  ],
  /** Reshaping only when the object is code. */
  shift: [
    'convert|move|pull|replace|migrate|rewrite|merge|turn|get rid of|rename|port|swap|switch|break|combine|remove|separate',
  ],
  speed: [
    'speed up|speed it up|speed this up|speed that up|faster|quicker|optimize|optimise|snappier|bring it down|bring that down|back down',
    '최적화|빠르게|빨라지|빨리되|속도개선|성능개선|속도좀|速く|高速化|优化|加速',
    'make it fast|make it smooth|make it quick|fast again|halve|speed things up|perf|줄여|줄일|단축',
  ],
  tweak: [
    'change|set|rename|add|remove|delete|update|fix|bump|make|put|move|replace|create|correct|swap|sort|drop|insert|use|write',
  ],
  explain: [
    'explain|walk me through|talk me through|trace|investigate|map out|dig through|dig into|find out|find where|tell me how',
    'tell me why|tell me where|tell me whether|show me how|understand|audit the|audit how|audit our|research|compare|check whether|overview of',
    '설명해|조사해|파악해|알아봐|찾아줘|알려줘|분석해|説明して|調べて|解释|调查',
    'overview|help me understand|dont understand|i want to understand|i want to know|curious|assess|confirm whether|figure out how|figure out whether|궁금|확인만',
    '히스토리|이력|경위',
  ],
  ask: ['how|why|where|what|whats|which|who|when does|when do|is|are|do|does|should|would|could a|can a'],
  review: [
    'review|look over|go over|critique|sanity check|pair of eyes|second opinion|리뷰해|리뷰좀|리뷰부탁|코드리뷰|검토|审查|レビュー',
  ],
  merge: ['merge|land|ship|머지해|머지까지|머지하고|병합해|マージして|合并', 'merged|merging|landed|to main|머지'],
  execute: [
    'execute|implement|follow|carry out|work through|run|start on|start executing|go through|build|do|proceed with|kick off',
    '실행해|구현해|진행해|따라|대로|実装して|実行して|执行',
    'work thru|get going|get started|knock out|crank through|continue|resume|start|begin|tick|farm|hand|dispatch*|delegate|finish|complete|work|시작해|태스크',
  ],
  pause: [
    'pause|checkpoint|safe point|stopping point|somewhere safe|safe place|stop here|stop for now|stop for today|wrap up|park this',
    'call it a day|wind down|여기까지|멈춰|멈추|중단|일시정지|마무리',
    'stop|break here|clean state|good state|handoff|hand off note|wip commit|save your progress|save progress|save state|진행상황',
    'park the|park it',
    'suspend|stopping place|put this on hold|hold it there',
  ],
  measure: ['measur*|benchmark*|score|metric|측정|벤치마크|점수', 'experiment|attempt|실험|시도'],
};
