import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { UsageError } from '../lib/problem/errors';
import { readText, replaceFile } from '../system/files';

/** A host's JSON settings. A syntax error is named with its line. `strict`: for this host a comment is one too. */
export function readSettings(file: string, strict = false): unknown {
  const text = readText(file) ?? '';
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, {
    allowTrailingComma: !strict,
    disallowComments: strict,
    allowEmptyContent: true,
  });
  if (!errors[0]) return value;
  const line = text.slice(0, errors[0].offset).split('\n').length;
  throw new UsageError(
    `${file}:${line} is not valid JSON (${printParseErrorCode(errors[0].error)}), so its editor cannot read it. Mend it first.`,
  );
}

/** Sets one value, or removes it if undefined. The rest of the file, comments too, stays as the user wrote it. */
export function editSettings(file: string, path: (string | number)[], value: unknown): void {
  readSettings(file);
  const text = readText(file) ?? '';
  const formattingOptions = { insertSpaces: !text.includes('\n\t'), tabSize: text.match(/\n( +)/)?.[1]?.length ?? 2 };
  replaceFile(file, applyEdits(text, modify(text, path, value, { formattingOptions })));
}
