import { resolve } from 'node:path';
import { findingLine, isError } from '../problem/finding';
import { readText } from '../text/files';
import { readMarkdown } from '../text/markdown';
import { type LintInput, type LintKind, lintDocument } from './lint';

/** Why a file does not count as the document that a step asked for. */
export function artifactFaults({ kind, ...input }: Omit<LintInput, 'text'> & { kind: LintKind | 'file' }): string[] {
  const { path, root } = input;
  const text = readText(resolve(root, path));
  if (!text?.trim()) return [`${path} is ${text === undefined ? 'missing' : 'empty'}.`];
  if (path.endsWith('.md') && readMarkdown(text).fences.some(({ closed }) => !closed))
    return [`${path} is cut short inside a code block.`];
  if (kind === 'file') return [];
  return lintDocument({ ...input, text }, kind)
    .findings.filter(isError)
    .map((finding) => findingLine(path, finding));
}
