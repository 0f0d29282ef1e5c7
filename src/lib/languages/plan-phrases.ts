// Patterns of the plan reader and linter that need more than a word from the vocabulary: case, position or marks.

export const HAN_DIGIT = '[一二三四五六七八九十]';
export const SPEC_TITLE =
  /^# .*(?:\b(?:spec|specification|design|design doc\w*|prd)|设计|設計書?|仕様書?|설계서?|명세서?)\s*$|^# (?:spec|design|feature specification|prd)\b/i;
export const PHASE_LINE = /^(?:#{2,4} |[-*] (?:\[[\w ]{1,12}\] )?)\W{0,4}(?:phase|阶段|フェーズ|단계) ?\d/i;
export const STATUS_LINE =
  /^\W{0,8}(?:status|状态|状態|상태)\W{1,8}(?:pending|in.progress|complete)|^#+ current phase|\[(?:pending|in_progress|complete)\]/i;
export const SPEC_WORD = /spec|design|requirement|prd|规格|设计|需求|仕様|設計|要件|스펙|설계|명세|요구/i;
export const REQUIREMENT = '(?:[Rr]equirements?|[Rr]eqs?\\.?|需求|要件|요구 ?사항)';
export const NOT_WANTED =
  /^(?:no|do not|don't|never|skip)\b(?! forget)|\b(?:not needed|already|unchanged)\b|不要|不需|无需|已有|しない|不要|않는다|불필요|이미/i;
export const ABOUT_MARKERS =
  /TBD ?[/、,] ?TODO|TODO ?[/、,] ?TBD|(?:TBD|未定|待定|미정) ?(?:[がはをのも]な|[이가을를]? ?없|状态|상태|\b(?:markers?|status|label|entries))/;
export const COMMITS = /\bcommit|提交|커밋|コミット/i;
export const BARE_MARKER = /(?:^|[:：])[* ]{0,4}(?:TBD|TODO|\?{3}|待定|未定|미정)[*.。 ]{0,4}$/;
export const AND_SO_ON = /^(?:\.{3}|…+)? ?(?:etc\b|and so on|等等|など|등등)|^(?:\.{3}|…+)$/;
export const ADMITS_GAP = /^[([（]|omitted|brevity|略|생략|중략/;
export const EITHER = /\bor\b|または|或|또는/;
export const CONFIRMS = /\b(verify|confirm|see|watch)\b|确认|確認|확인/i;
export const ONLY = /\b(only|except)\b|のみ|だけ|只|仅/i;
export const OPENS_WITH_RUN = /^(?:re-?)?run\b|^(?:[运運]行|[执執]行)/i;
/** Where the number comes before the word: a step's label, and the mention of a task or a step in a sentence. */
export const STEP_AFTER_NUMBER = `第 ?(?:\\d|${HAN_DIGIT}){1,3} ?步|\\d{1,3} ?단계`;
export const MENTION_AFTER_NUMBER = '\\d ?(?:번 ?(?:작업|태스크)|단계)|第 ?\\S{1,2} ?(?:步|个任务)';
