const RUNTIME_FRAME = /^[ \t]{1,40}at (?:[^\n(]{1,200} \()?node:[\w/]{1,100}:\d+:\d+\)?( \{)?\r?\n/gm;

/** A failure without the frames inside Node itself, which are most of a trace and say nothing of the project. */
export const withoutRuntimeFrames = (output: string): string =>
  output.replace(RUNTIME_FRAME, (_, brace?: string) => (brace ? '{\n' : ''));
