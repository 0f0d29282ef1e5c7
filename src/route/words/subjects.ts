/** What the request is about. */
export const SUBJECTS = {
  /** A part of a product. */
  thing: [
    'page|screen|view|modal|dialog|form|field|button|dropdown|menu|table|row|column|list|tab|picker|sidebar|header|banner|toast|tooltip|spinner|chart|map',
    'calendar|editor|dashboard|inbox|feed|search|filter*|sort*|pagination|result|preview|badge|bar|toggle|link|image|avatar|thumbnail|video|app|site|ui|mode',
    'api|endpoint|request|response|webhook|handler|server|service|worker|job|cron|queue|cache|query|queries|database|db|cli|command|script|parser|build|test|ci',
    'upload*|download*|import|export*|sync|login|log in|logout|signup|session|token|password|auth|sso|email|notification|message|comment|reminder|report|pdf|csv',
    'user|customer|admin|account|profile|team|member|people|order|cart|checkout|invoice|receipt|payment|price|total|tax|discount|coupon|refund|subscription|booking',
    'date|time|timezone|count|counter|status|setting|project|task|item|product|post|event|file|name|address|quantit*|scroll*|click*|refresh|safari|firefox|chrome|ios|android|mobile',
    '화면|페이지|버튼|목록|리스트|로그인|회원|사용자|유저|관리자|주문|결제|장바구니|쿠폰|금액|합계|검색|알림|메일|댓글|게시|업로드|다운로드|날짜|달력|예약|서버|앱|쿼리|배치|테스트|빌드|기능|필터|상태',
    '画面|機能|一覧|页面|功能|订单',
    'timestamp|log|card|label|screen|backup|countdown|timer|ticket|redirect|route|url|scheduler|importer|exporter|cookie|index|widget|panel|gallery|shortcut|keyboard|layout|icon|tag|folder|document|draft|board|player|audio|photo',
    'subtotal|balance|amount|currency|billing|plan|trial|invite|role|permission|guest|owner|organization|org|workspace|tenant|record|entry|entries|data|value|input|output|process|pipeline|deploy|migration|model|schema|backend|frontend|client|socket|websocket|engine|startup|bundle|site|blog|website',
    '프로필|모바일|정렬|새로고침|파일|푸시|캐시|테이블|가입|인증|이미지|스크롤|응답|요청|데이터|저장|정산|배송|재고|상품|글|입력|모달|팝업|메뉴|ボタン|ログイン|登录|按钮|接口',
    'refund|shipment|shipping|mail|digest|newsletter|link|config|stdin|parcel|job|키보드|입력창|공지|배송비',
    'percentage|summary|chat|contact|channel|권한|세션|설정|비밀번호',
  ],
  /** A part of a program's text. */
  code: [
    'function|method|class|classes|module|component|helper|handler|controller|service|layer|package|logic|code|codebase|callback|hook|interface|statement',
    'util*|caller|call site|dependency|state|abstraction|monolith|folder structure|async|promise|typescript|repository|enum|conditional|#file|#name|file',
    '함수|메서드|클래스|모듈|컴포넌트|코드|로직|레이어|컨트롤러|파일|模块|文件|クラス|関数',
    'reducer|store|wrapper|flag|param|argument|tests|validation|state machine|pattern|chain|loop|branches|types|library|lib|구조|콜백|asyncawait',
    'exporter|emitter|parser|adapter|manager|factory|imports|structure',
    'string|strings|mailer|model',
  ],
  /** The object of a tiny edit. */
  trifle: [
    'typo|spelling|label|text|copy|wording|title|heading|caption|placeholder|color|colour|font|padding|margin|bold|italic|indentation|whitespace|newline|semicolon',
    'comma|a comment|the comment|this comment|that comment|todo|docstring|console log|print statement|log line|log statement|log level|unused|the import|an import|these imports',
    'version|copyright|year|port|gitignore|readme|changelog|license|dependency|line #number|that line|this line|a line|one line|variable|a folder|a directory|folder called|empty file',
    'my name|the branch|a branch|bigger|smaller|wider|alt text|constant|env var|default value|type annotation|return type|blank line',
    'exclamation|period|full stop|the word|letter|link in|message to|commit message|px|debug flag|emoji|space|quotes|bracket|an id|class name|css class|favicon',
    'a branch|new branch|the terminal|temp files|the zip|lint warning|import path|old comment|friendlier',
  ],
  everywhere: [
    'across|everywhere|throughout|whole codebase|entire codebase|every caller|all the callers|so that|so users|let users|feature|support|picker|toggle|page that|전체|전부',
  ],
  /** The question is about this project. */
  ours: [
    'we|our|us|this repo*|the repo*|codebase|code base|this project|this app|this service|this code|the code|this system|the app|in here|code path|#file|#name',
    '우리|저희|이프로젝트|이코드|여기서|레포|코드베이스|로직|このプロジェクト|这个项目|我们',
    'the legacy|architecture|anywhere|이캐시|이테이블|이함수|이모듈|이서비스',
  ],
  pr: ['pr|pull request|merge request|mr|풀리퀘|풀리퀘스트|プルリク'],
  change: [
    'change|diff|branch|commit|patch|pr|pull request|what i wrote|what i just|my code|my work|implementation|변경|브랜치|코드|커밋|改动|分支|変更',
  ],
  plan: ['plan|roadmap|task list|계획|플랜|로드맵|計画|计划'],
  phases: ['phase*|milestone|stages|staged|roadmap|multi phase|단계별|단계적|마일스톤|段階|阶段'],
  agents: ['agent|subagent|sub agent|worker|에이전트|エージェント|代理'],
  tickets: [
    'tickets|issues|backlog|stories|bugs|items|tasks|티켓|이슈|백로그',
    'every issue|every ticket|each issue|each ticket|the queue|the list|the sprint|these five|these three|these four',
  ],
  capture: [
    '#capture|heap snapshot|heap dump|thread dump|core dump|crash dump|memory dump|goroutine dump|cpu profile|flamegraph|flame graph|chrome trace|performance trace',
    'perf trace|profiler output|this trace|this profile|spindump|pprof|힙덤프|스레드덤프|쓰레드덤프|힙스냅샷|프로파일결과|프로파일링결과|플레임그래프|트레이스파일',
    'performance profile|a profile in|profile is in|the profile in|profiler|heap profile|allocation profile|recorded a trace|captured a trace|the trace in|stack dump|memory snapshot|프로파일파일|ダンプ',
    'cpuprofile|heapsnapshot',
  ],
  design: [
    'figma|mockup|mock up|screenshot|the design|the original|the old|reference|시안|피그마|디자인|기존화면|スクリーンショット|设计稿',
  ],
  skill: ['skill|skill md|스킬|スキル|技能'],
  workflow: [
    'pr|pull request|agent|subagent|skill|#plan|the plan|merge|merged|worktree|workflow|experiment|screenshot|visual*|heap|profiler|so i can|so we can|to see if|dont wait|what you decide|next steps|에이전트|머지|스킬|실험',
  ],
};
