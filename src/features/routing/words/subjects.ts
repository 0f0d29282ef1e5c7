/** What the request is about. */
export const SUBJECTS = {
  /** A part of a product. */
  thing: [
    'account|address|admin|amount|android|api|app|attachment|audio|auth|autocomplete|avatar|backend|backup|badge',
    'balance|banner|bar|billing|blog|board|booking|bot|build|bundle|button|cache|calendar|card|carousel|cart|channel',
    'chart|chat|checkbox|checkout|chrome|ci|cli|click*|client|column|command|comment|config|contact|container|cookie',
    'count|countdown|counter|coupon|cron|csv|currency|cursor|customer|dashboard|data|database|date|db|deploy|device',
    'dialog|digest|discount|doc|document|download*|draft|dropdown|editor|email|endpoint|engine|entries|entry|event',
    'expense|export*|extension|feed|field|file|filter*|firefox|firmware|folder|font|footer|form|frontend|gallery|game',
    'guest|handler|header|icon|image|import|importer|inbox|index|input|inventory|invite|invoice|ios|item|job|keyboard',
    'label|layout|level|link|list|log|log in|login|logout|mail|map|member|menu|message|migration|mobile|modal|mode',
    'model|name|navbar|newsletter|note|notification|order|org|organization|output|owner|page|pagination|panel|parcel',
    'parser|password|payment|pdf|people|percentage|permission|photo|picker|pipeline|plan|player|plugin|pod|post',
    'preview|price|process|product|profile|project|quantit*|queries|query|queue|receipt|record|redirect|refresh|refund',
    'reminder|report|request|response|result|role|route|row|safari|schedule|scheduler|schema|score|screen|script',
    'scroll*|search|sensor|server|service|session|setting|shipment|shipping|shortcut|sidebar|signup|site|slider|slot',
    'socket|sort*|spinner|sso|startup|status|stdin|stock|subscription|subtotal|summary|sync|tab|table|tag|task|tax',
    'team|template|tenant|test|text|thread|thumbnail|ticket|time|timer|timestamp|timezone|toast|toggle|token|tooltip',
    'total|trial|ui|upload*|url|user|value|video|view|webhook|website|websocket|widget|window|wizard|worker|workspace',
    '가입|검색|게시|결제|공지|관리자|권한|그래프|글|금액|기능|날짜|다운로드|달력|댓글|데이터|로그인|리스트|메뉴|메일',
    '모달|모바일|목록|문자|배송|배치|버튼|보고서|비밀번호|빌드|사용자|사진|상태|상품|새로고침|서버|설정|세션|스크롤',
    '알림|앱|업로드|엑셀|영상|예약|요청|유저|응답|이미지|인증|입력|장바구니|재고|저장|정렬|정산|주문|차트|캐시|쿠폰',
    '쿼리|키보드|테스트|테이블|파이프라인|파일|팝업|페이지|포인트|푸시|프로필|필터|합계|헤더|화면|회원',
    'ボタン|ログイン|一覧|功能|按钮|接口|機能|画面|登录|订单|页面',
  ],
  /** A part of a program's text. */
  code: [
    '#file|#name|abstraction|adapter|api|argument|async|asyncawait|branches|call site|callback|caller|chain|class',
    'classes|code|codebase|component|conditional|controller|crate|dependency|emitter|enum|exporter|factory|file',
    'fixture|flag|folder|folder structure|formatter|function|global|handler|handling|helper|hierarchy|hook|if else',
    'imports|interface|layer|lib|library|logic|loop|mailer|manager|method|middleware|model|module|monolith|naming',
    'notebook|package|param|parser|pattern|promise|reducer|repository|routes|serializer|service|signature|slice|state',
    'state machine|statement|store|string|strings|struct|structure|switch|tests|type|types|typescript|util*|validation',
    'view|wrapper',
    '구조|레이어|로직|메서드|모듈|컨트롤러|컴포넌트|코드|콜백|클래스|파일|함수',
    'クラス|文件|模块|関数',
  ],
  /** The object of a tiny edit. */
  trifle: [
    'a branch|a comment|a directory|a folder|a line|a note|a print|alt text|an id|an import|annotation|background',
    'bigger|blank line|bold|border|bracket|caption|changelog|class name|color|colour|comma|commit message|console log',
    'consolelog|constant|copy|copyright|css class|debug flag|decorator|default value|dependency|docstring|emoji',
    'empty file|env var|eslintrc|exclamation|favicon|folder called|font|full stop|gitignore|heading|height|import path',
    'indentation|italic|label|letter|license|line #number|link in|log level|log line|log statement|margin|marker',
    'message to|new branch|newline|one line|packagejson|padding|period|placeholder|port|print statement|px|quotes',
    'readme|return type|semicolon|smaller|space|spelling|text|that comment|that line|the branch|the comment|the import',
    'the print|the word|these imports|this comment|this line|title|todo|trailing|tsconfig|type annotation|typo|unused',
    'variable|version|whitespace|wider|width|wording|year',
    '글자|문구|여백|오타|주석|폰트',
  ],
  everywhere: [
    'across|all callers|all over|all the callers|entire codebase|entire repo|every caller|everywhere|feature|let users',
    'page that|picker|so that|so users|support|the callers|throughout|toggle|whole codebase|whole repo',
    '전부|전체',
  ],
  /** The question is about this project. */
  ours: [
    '#file|#name|anywhere|architecture|code base|code path|codebase|current setup|currently|in here|our|the app',
    'the code|the legacy|the repo*|this app|this code|this endpoint|this function|this library|this module',
    'this monorepo|this project|this repo*|this service|this setup|this system|this table|us|we',
    '내부적으로|레포|로직|여기서|우리|이라이브러리|이모듈|이서비스|이설정|이캐시|이코드|이테이블|이프로젝트|이함수',
    '저희|코드베이스',
    'このプロジェクト|リポジトリ|我们|这个项目',
  ],
  pr: ['merge request|mr|pr|prs|pull request', '풀리퀘', 'プルリク'],
  change: [
    'branch|change|commit|diff|implementation|last commit|my branch|my code|my work|patch|pr|pull request|this feature',
    'what i just|what i wrote',
    '변경|브랜치|작업한|커밋|코드',
    '分支|変更|改动',
  ],
  plan: ['plan|roadmap|task list', '계획|로드맵|플랜', '計画|计划'],
  phases: ['milestone|multi phase|phase*|roadmap|staged|stages', '단계별|단계적|마일스톤', '段階|阶段'],
  agents: ['agent|sub agent|subagent|worker', '에이전트', 'エージェント|代理'],
  tickets: [
    'backlog|bugs|bumps|changes|each issue|each ticket|every issue|every ticket|features|fixes|issues|items|per issue',
    'per ticket|stories|tasks|the board|the list|the queue|the sprint|these|these five|these four|these three|tickets',
    'whole queue',
    '백로그|이슈|티켓',
  ],
  capture: [
    '#capture|a profile in|a trace from|allocation profile|allocation trace|captured a trace|chrome trace|core dump',
    'core file|coredump|corefile|cpu profile|cpuprofile|crash dump|crash report|flame graph|flamegraph|goroutine dump',
    'har file|heap dump|heap profile|heap snapshot|heapdump|heapsnapshot|memory dump|memory snapshot|minidump',
    'perf trace|performance profile|performance trace|pprof|profile file|profile from|profile is in|profiler',
    'profiler output|profiling data|profiling output|recorded a trace|spindump|stack dump|the profile in|the trace',
    'the trace in|this profile|this trace|thread dump|trace file|tracing file',
    '덤프파일|스레드덤프|쓰레드덤프|트레이스파일|프로파일결과|프로파일떠놓|프로파일링결과|프로파일파일|플레임그래프',
    '힙덤프|힙스냅샷',
    'ダンプ|火焰图',
  ],
  design: [
    'baseline|comp|current one|existing one|figma|legacy page|mock|mock up|mockup|old one|old page|old site',
    'old version|reference|screenshot|sketch file|the design|the live one|the old|the original',
    '기존화면|디자인|시안|예전화면|원본|피그마',
    'スクリーンショット|设计稿',
  ],
  skill: ['skill|skill md', '스킬', 'スキル|技能'],
  workflow: [
    '#plan|agent|dont wait|experiment|heap|merge|merged|next steps|pr|profiler|pull request|screenshot|skill|so i can',
    'so we can|subagent|the plan|to see if|visual*|what you decide|workflow|worktree',
    '머지|스킬|실험|에이전트',
  ],
  /** Those whom the product serves. */
  people: [
    'admin|author|buyer|client|customer|driver|editor|guest|manager|member|owner|patient|people|player|reader|seller',
    'staff|student|subscriber|teacher|user|viewer|visitor',
  ],
  /** A whole new thing to build. */
  product: [
    'app|application|bot|clone|extension|game|marketplace|platform|saas|service|side project|site|tool|tracker|website',
    '게임|사이트|서비스|앱',
    'アプリ',
  ],
  /** Points at something in particular, as a question about programming in general does not. */
  definite: ['here|it|my|that|the|there|these|this|those|your'],
  /** What an agent is told. */
  instructions: ['agents md|claude md|instructions|prompt|rules file|skill', '스킬|지침|프롬프트', 'プロンプト|提示词'],
  /** Pull requests that build on one another. */
  chained: [
    'based on the last|based on the previous|chain*|dependent prs|linear|on top of each other|on top of one another',
    'on top of the last|on top of the other|on top of the previous|series of prs|stack*|the one before',
    '스택|쌓아',
  ],
  /** Built only to be learned from. */
  rough: [
    'bin it|clickable demo|disposable|doesnt need to be clean|hacky|not for production|not production|nothing fancy',
    'nothing polished|nothing production|quick and dirty|rough|scrap it|scrappy|scratch|throw away|throw it away',
    'throw the code away|throwaway|toss it|toy|wont keep',
    '간단히|대충|버릴',
    '使い捨て',
  ],
};
