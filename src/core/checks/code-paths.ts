const DOCUMENT = /\.(md|markdown|rst|adoc|txt)$|(^|\/)(LICEN[CS]E|NOTICE|AUTHORS|CHANGELOG|README)$/i;
const BUILD_INPUT =
  /(^|\/)(requirements|constraints|CMakeLists|robots)[^/]*\.txt$|(^|\/)(requirements|fixtures?|testdata)\//i;

/** Prose needs no check. Anything else counts as code. */
export const isCode = (path: string): boolean => !DOCUMENT.test(path) || BUILD_INPUT.test(path);
