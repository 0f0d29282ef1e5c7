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
  ],
  /** A part of a program's text. */
  code: [
    'function|method|class|classes|module|component|helper|handler|controller|service|layer|package|logic|code|codebase|callback|hook|interface|statement',
    'util*|caller|call site|dependency|state|abstraction|monolith|folder structure|async|promise|typescript|repository|enum|conditional|#file|#name|file',
    '함수|메서드|클래스|모듈|컴포넌트|코드|로직|레이어|컨트롤러|파일|模块|文件|クラス|関数',
  ],
  /** The object of a tiny edit. */
  trifle: [
    'typo|spelling|label|text|copy|wording|title|heading|caption|placeholder|color|colour|font|padding|margin|bold|italic|indentation|whitespace|newline|semicolon',
    'comma|a comment|the comment|this comment|that comment|todo|docstring|console log|print statement|log line|log statement|log level|unused|the import|an import|these imports',
    'version|copyright|year|port|gitignore|readme|changelog|license|dependency|line #number|that line|this line|a line|one line|variable|a folder|a directory|folder called|empty file',
    'my name|the branch|a branch|bigger|smaller|wider|alt text|constant|env var|default value|type annotation|return type|blank line',
  ],
  everywhere: [
    'across|everywhere|throughout|whole codebase|entire codebase|every caller|all the callers|so that|so users|let users|feature|support|picker|toggle|page that|전체|전부',
  ],
  /** The question is about this project. */
  ours: [
    'we|our|us|this repo*|the repo*|codebase|code base|this project|this app|this service|this code|the code|this system|the app|in here|code path|#file|#name',
    '우리|저희|이프로젝트|이코드|여기서|레포|코드베이스|로직|このプロジェクト|这个项目|我们',
  ],
  pr: ['pr|pull request|merge request|mr|풀리퀘|풀리퀘스트|プルリク'],
  change: [
    'change|diff|branch|commit|patch|pr|pull request|what i wrote|what i just|my code|my work|implementation|변경|브랜치|코드|커밋|改动|分支|変更',
  ],
  plan: ['plan|roadmap|task list|계획|플랜|로드맵|計画|计划'],
  phases: ['phase*|milestone|stages|staged|roadmap|multi phase|단계별|단계적|마일스톤|段階|阶段'],
  agents: ['agent|subagent|sub agent|worker|에이전트|エージェント|代理'],
  tickets: ['tickets|issues|backlog|stories|bugs|items|tasks|티켓|이슈|백로그'],
  capture: [
    '#capture|heap snapshot|heap dump|thread dump|core dump|crash dump|memory dump|goroutine dump|cpu profile|flamegraph|flame graph|chrome trace|performance trace',
    'perf trace|profiler output|this trace|this profile|spindump|pprof|힙덤프|스레드덤프|쓰레드덤프|힙스냅샷|프로파일결과|프로파일링결과|플레임그래프|트레이스파일',
  ],
  design: [
    'figma|mockup|mock up|screenshot|the design|the original|the old|reference|시안|피그마|디자인|기존화면|スクリーンショット|设计稿',
  ],
  skill: ['skill|skill md|스킬|スキル|技能'],
};
