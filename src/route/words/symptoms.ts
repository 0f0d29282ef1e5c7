/** What the user reports, or says of the situation. */
export const SYMPTOMS = {
  /** Enough by itself to say that something is defective. */
  fault: [
    'bug|buggy|broken|broke|breaks|crash*|segfault*|regression|regressed|panics|throws|throwing|blows up|corrupt*|garbled|mangled',
    'not working|doesnt work|does not work|dont work|isnt working|wont work|stopped working|no longer|off by one|race condition|the race',
    'is wrong|are wrong|the wrong|incorrect*|fails|failing|failed|deadlock*|infinite loop|loops forever|does nothing|nothing happens',
    'somethings off|something is off|is off|are off|unhandled|uncaught|stack trace|getting a #status|get a #status|returns #status|returns a #status',
    '버그|에러나|에러가|에러떠|에러뜨|오류|안돼|안되|안됨|안됩|안맞|안나와|안나오|안나옴|안보여|안보임|안떠|안뜨|안열|안먹|안눌|안와|안옴|깨져|깨짐|깨지|깨집',
    '실패|죽어|죽음|죽습|터져|터짐|터지|꺼져|꺼짐|튕겨|튕김|튕기|먹통|반응이없|이상해|이상하게|잘못|틀려|틀리|틀림|누락|무한',
    'バグ|エラー|動かない|落ちる|おかしい|真っ白|报错|崩溃|不对|出错|失败|不工作',
  ],
  /** A hint that what happens is not what should. */
  amiss: [
    'wrong|error|exception|twice|duplicat*|double|missing|blank|empty|stuck|hangs|freezes|frozen|stale|inconsistent|mismatch*|weird*',
    'doesnt|does not|dont|wont|isnt|arent|cant|cannot|didnt|never|nobody|no one|not|still|keeps|again|instead of|even though|even when|even if|even after',
    'should|supposed to|expected|unexpected*|randomly|sometimes|intermittent*|occasionally|silently|suddenly|used to|ever since|since the|only on|only in',
    'already|same|before|undefined|null|nan|negative|#status|every time|whenever|but|behind|cut off|cuts off|out of|someone elses|another|yesterdays|too early|too late',
    '계속|자꾸|가끔|갑자기|두번|중복|여전히|아직도|안들어|안바뀌|안넘어|못하|않아|않음|않습|않는|밀려|사라져|사라지|사라짐|그대로|멀쩡|마이너스|빈화면|흰화면|엉뚱|는데',
  ],
  /** Verbs in a report of what the product does. */
  behaves: [
    'shows|show up|showing|says|returns|returning|displays|gives|puts|goes|gets|getting|get|comes|come back|creates|sends|sent|starts|ends|end up|ran|runs',
    'loses|lose|lost|drops|skips|ignores|ignored|resets|reset|jumps|flashes|flickers|overlaps|overflows|disappear*|vanish*|turns|turn into|exits',
    'submits|opens|closes|close|redirects|renders|appears|appear|arrive|see|sees|accepts|accepted|counts|rounds|sorts|saves|stays|lands|fires|logs|logging',
    'charged|charges|applied|hidden|prints|reports|lists|loads|load|match|update|updating|lets|treats|cuts|truncat*|overwrit*|wipes|happens|is|are',
    '나와|나옴|나옵|나오|떠있|떠요|뜹니|뜸|뜨는|보임|보여요|보입|찍혀|찍힘|들어가|들어감|와요|옵니|간대|됨|돼요|됩니|되는것|되네|있음',
  ],
  /** Behaviour that is rarely wanted, whoever shows it. */
  misbehaves: [
    'loses|drops|skips|ignores|resets|jumps|flashes|flickers|overlaps|overflows|disappear*|vanish*|truncates|cuts off|cut off|overwrites|wipes|leaks',
    'comes back|come back|out of order|out of sync|out of bounds|logs me out|logging me out|kicks me|kicked out|twice|duplicated|duplicates|stuck|blank',
  ],
  flaky: [
    'flaky|flakey|flakes|run in #number|run in ten|run in five|runs in #number|passes alone|passes when|pass locally|passes locally|간헐적|플래키',
  ],
  slow: [
    'slow|slower|slowly|slowness|slowdown|sluggish|lag|laggy|lagging|janky|jank|stutter*|latency|p95|p99|p50|throughput|fps|n #number|bottleneck',
    'takes forever|take forever|taking forever|takes ages|taking ages|too long to|so long to|takes too long|crawl|crawls|cold start|table scan|bundle size',
    '느려|느림|느리|느립|느린|오래걸|버벅|렉이|렉걸|지연|응답시간|遅い|重い|很慢|太慢|卡顿',
  ],
  resource: [
    'memory|ram|cpu|heap|rss|leak*|file descriptor|hangs|hanging|hung|spinning|spins|pegged|메모리|누수|새는|힙|멈춰있|メモリ|内存',
  ],
  messy: [
    'mess|messy|spaghetti|tangled|unreadable|readable|readability|hard to follow|hard to read|impossible to follow|nested if*|god object|god class',
    'dead code|copy past*|duplicated code|duplicate code|duplication|nearly identical|almost identical|boilerplate|circular|global state|tech debt|too big|too long',
    '중복코드|중복된|너무길|지저분|복잡해|가독성|스파게티|읽기힘|太乱|読みにく',
  ],
  unchanged: [
    'same behavio*|behavior the same|behaviour the same|without changing|no behavio*|no logic change*|no functional change*|api the same|must not change',
    'shouldnt change|stay the same|stays the same|keep the behavio*|preserve behavio*|identical behavio*|동작은그대로|동작그대로|동작변경없이|동작은유지|기능은그대로|行为不',
  ],
  unsure: [
    'not sure|no idea|dont know|havent worked out|havent decided|havent figured|half formed|half baked|rough idea|vague|toying with|thinking about',
    'thinking of|open to ideas|back and forth|some kind of|some sort of|some way|what if we|wondering|an idea|this idea|모르겠|고민|아이디어|구체적인건없|어떤식|막연|어떨까',
  ],
  handsOff: [
    'no code|dont change|do not change|dont touch|dont fix|do not fix|dont implement|dont start coding|dont write|no changes|report only|read only',
    'just a recommendation|just tell me|just explain|just diagnose|before we touch|no fix|건드리지말|수정하지말|고치지말|고치지는|진단만|원인만|분석만',
  ],
  unattended: [
    'unattended|overnight|autonomous*|while i sleep|while im asleep|while im away|while im gone|while im out|off to bed|going to bed|im away|for the weekend',
    'check back|by yourself|on your own|dont ask me|without asking|dont stop|do not stop|all night|자러|밤새|자는동안|묻지말고|물어보지말고|자리비',
  ],
  leaving: [
    'gotta go|got to go|have to go|have to leave|need to leave|logging off|signing off|heading out|laptop|battery|tomorrow|resume|later|notes|where we are',
    'pick it up|pick this up|out of context|퇴근|내일|나중에|이어갈|이어서할|가봐야|노트북',
  ],
  settled: [
    'thanks|thank you|thx|worked|works now|works great|is gone|all good|much faster|much better|my fault|my bad|never mind|nevermind|nvm|fixed it|solved|well done',
    'looks great|nice work|good job|false alarm|고마워|고맙|감사|잘되|잘된|잘돼|해결됐|수고|ありがとう|谢谢',
  ],
};
