// How a task plan names its parts. A file may mix languages, so each pattern holds them all.

export const GOAL_NAME =
  '(?:(?:overall |main |project |task |최종 |작업 |总体?|任务|项目)?(?:goals?|objectives?|목표|목적|目标|目標|目的)|ziel|objetivo|الهدف)';
export const CURRENT_HEADING =
  /^[^\p{L}]{0,9}(?:current (?:phase|stage)|현재 ?단계|当前阶段|當前階段|現在のフェーズ)/iu;
export const PHASES_SECTION =
  /^(?!.*(?:current|next|현재|当前|現在)).*(?:phases|milestones|stages|fases|phasen|단계|阶段|階段|フェーズ)|^\W*phase (?:plan|list|overview|status|breakdown)/i;
export const STEPS_SECTION =
  /^[^\p{L}]*(?:(?:implementation|execution|work|task|action) )?(?:steps|tasks|plan|checklist|todo|roadmap|步骤|任务(?:列表|清单)?|计划|작업(?: 목록)?|할 일)[^\p{L}]*$/iu;
export const DEPENDS =
  /^[^\p{L}]{0,12}(?:depends on|dependenc(?:y|ies)|requires|blocked by|선행(?: 단계)?|의존성?|依赖|依存)(.*)/iu;
export const PHASE_COLUMN = /^(phase|stage|milestone|단계|阶段|階段|フェーズ)/i;
export const PHASE_NUMBERS = /(?<=phases? ?|단계 ?|阶段 ?|, ?| and )\d+|\d+(?= ?단계)/gi;
export const PHASE_WORDS = 'phase|fase|faza|этап|фаза|المرحلة|단계|페이즈|阶段|階段|フェーズ';
/** As in `第2阶段` and `제2단계`. */
export const ORDINAL_MARK = '[第제]';
export const PHASE_AFTER_NUMBER = '단계|阶段|階段|段階|フェーズ';
export const STAGE_WORDS = 'stage|milestone|step|task|part|sprint|步骤|任务|작업|ステップ';
export const STATUS_NAME = '(?:status|state|estado|(?:진행 ?)?상태|状态|狀態|状態|ステータス|الحالة)';
export const STATUS_HEADER = new RegExp(`${STATUS_NAME}|progress|진행|进度`, 'i');
export const STATUS_OR_WRAPPED = /\n|^status|^상태|^状态/i;
export const MAKES_FILE = /^[\d. ]*(?:create|add|write)d? (?:an? |the |new |file )*`?$/i;
export const FILE_MADE = /^`?[을를]? ?(?:파일[을를]? ?)?(?:생성|작성|추가|만들)/;
export const MEANT_TO_FAIL =
  /failing (?:\w+ )?test|(?:see|watch|confirm) (?:\w+ ){0,3}fail|\breproduc|\bred\b|실패하는|재현|复现/i;
/** In this order, so that "not started" and "미완료" are found before the words inside them. */
export const STATUS_WORDS = {
  unverified: 'unverified|not verified|미검증|검증 ?안 ?됨|未验证|未驗證|未検証',
  pending:
    'pending|not[ _-]?(?:yet )?(?:started|done|complete)|incomplete|to[ _-]?do|planned|queued|deferred|대기(?: ?중)?|미완료|미착수|예정|시작 ?전|待(?:开始|办|处理|执行|完成|定)|未(?:开始|開始|完成|着手|完了)|pendiente|ausstehend',
  in_progress:
    'in[ _-]?progress|wip|ongoing|doing|started|active|current|partial(?:ly (?:complete|done))?|진행(?: ?중)?|进行中|進行中|部分完成|作業中|en (?:curso|progreso)|in (?:arbeit|bearbeitung)',
  blocked: 'blocked|on[ _-]hold|차단됨?|막힘|보류|已?阻塞|受阻|ブロック中?|bloquead[oa]|blockiert',
  complete: 'completed?|done|finished|완료됨?|已?完成|完了|completad[oa]|abgeschlossen|erledigt',
};
export const STATUS_SPELLINGS: readonly (readonly [RegExp, Readonly<Record<keyof typeof STATUS_WORDS, string>>])[] = [
  [
    /\p{sc=Hangul}/u,
    { pending: '대기', in_progress: '진행 중', complete: '완료', blocked: '차단됨', unverified: '미검증' },
  ],
  [
    /完了|着手|検|作業|進|\p{sc=Katakana}/u,
    { pending: '未着手', in_progress: '進行中', complete: '完了', blocked: 'ブロック中', unverified: '未検証' },
  ],
  [
    /\p{sc=Han}/u,
    { pending: '待开始', in_progress: '进行中', complete: '已完成', blocked: '阻塞', unverified: '未验证' },
  ],
];
export const ERRORS_HEADING =
  /^[^\p{L}]*(?:errors?\b|오류|에러|发生的错误|遇到的错误|错误|錯誤|エラー|errores|fehler)/iu;
export const ERROR_COLUMNS = {
  error: /error|오류|에러|错误|錯誤|エラー|fehler/i,
  attempt: /attempt|시도|尝试|嘗試|試行|intento|versuch/i,
};
