const DOCUMENT =
  /\.(md|markdown|rst|adoc)$|(^|\/)docs?\/.*\.txt$|(^|\/)(LICEN[CS]E|NOTICE|AUTHORS|CHANGE(LOG|S)|README|NOTES|TODO)(\.txt)?$/i;
const READ_BY_CODE = /(^|\/)(requirements|CMakeLists)[^/]*\.txt$|(^|\/)(fixtures?|testdata|prompts?|templates?)\//i;

/** Prose for people needs no check. Anything else counts as code. */
export const isCode = (path: string): boolean => !DOCUMENT.test(path) || READ_BY_CODE.test(path);
