import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { findingLine, isError, orElse } from '../../../lib/problem';
import { oneLine } from '../../../lib/text/excerpt';
import { readText } from '../../../system/files';
import type { LintKind } from '../lint/kind';
import { type Document, readDocument } from '../read/document';
import { type LintInput, lintDocument } from './lint';

/** No sentence ends on one of these. */
const DANGLING = /(?:[,，、(（]|(?:^| )(?:the|an?|and|or|but|of|to|with|because|which|whose|than|if|is|are))$/;
const cells = (row: string): number => row.replace(/\\\||`[^`]*`/g, '').split('|').length;

/** Where the text breaks off, if it does. Only signs that a finished document hardly ever shows. */
function breaksOff({ lines, fences, headings, inFence }: Document): string | undefined {
  const line = lines.findLastIndex((text) => text.trim()) + 1;
  if (fences.some(({ closed, code, info }) => !closed && (info || code.trim()))) return 'inside a code block';
  if (inFence(line)) return undefined;
  const [last, before] = [lines[line - 1]?.trim() ?? '', lines[line - 2]?.trim() ?? ''];
  if (headings.length > 1 && headings.at(-1)?.line === line) return 'after a heading';
  if (last.startsWith('|')) {
    const isCut = before.endsWith('|') && !last.endsWith('|') && cells(last) < cells(before);
    return isCut || /^[|:\s-]+$/.test(last) ? 'in a table' : undefined;
  }
  const isOpen = /^(?:[-*+]|\d+\.)(?: \[ \])?$/.test(last) || /\]\([^)]*$/.test(last.slice(-300));
  const endsMidway = DANGLING.test(last.slice(-20)) && !/^(?:[-*+>#]|\d+\.)/.test(last);
  return isOpen || endsMidway || /^[^:]{12,}[:：]$/.test(last) ? 'in mid-sentence' : undefined;
}

const LINK = /\]\((?:<([^>]{1,500})>|([^\s()]{1,500}))(?: "[^"]{0,200}")?\)|^ {0,3}\[[^\]^]{1,100}\]: (\S{1,500})$/g;

/** A percent sign that escapes nothing is part of the name. */
const decoded = (target: string): string => orElse(() => decodeURIComponent(target), target);

function brokenLinks({ lines, inFence }: Document, file: string, root: string, planned: ReadonlySet<string>): string[] {
  // A documentation site drops the extension, or changes it.
  const isThere = (path: string): boolean =>
    planned.has(path) || [path, `${path}.md`, `${path}.mdx`, path.replace(/\.html$/, '.md')].some(existsSync);
  return lines.flatMap((text, n) =>
    [...(inFence(n + 1) ? '' : text.replace(/`[^`]*`/g, '')).matchAll(LINK)].flatMap(([, angled, bare, defined]) => {
      const target = decoded((angled ?? bare ?? defined ?? '').replace(/[#?].*|:\d[\d-]*$/, ''));
      const isLocal = /[./]/.test(target) && !/^(?:[a-z][\w+.-]*:|[/~])|[{$<*]/i.test(target);
      // Forges resolve links such as `../../issues` against the repository's page.
      const path = resolve(dirname(file), target);
      const isBroken = isLocal && path.startsWith(root) && !isThere(path) && !isThere(join(root, target));
      return isBroken ? [`:${n + 1} links to ${oneLine(target)}, which does not exist.`] : [];
    }),
  );
}

/** Why a file does not count as the document that a step asked for. */
export function artifactFaults({ kind, ...input }: Omit<LintInput, 'text'> & { kind: LintKind | 'file' }): string[] {
  const { path, root } = input;
  const file = resolve(root, path);
  const text = readText(file);
  if (!text?.trim()) return [`${path} is ${text === undefined ? 'missing' : 'empty'}.`];
  if (kind === 'file' && !/\.(md|markdown)$/i.test(path)) return [];
  const document = readDocument(text);
  const cut = breaksOff(document);
  if (cut) return [`${path} is cut short ${cut}.`];
  // A plan or spec may link to a file that the work will create, if it names that file elsewhere.
  const named = kind === 'file' ? [] : (text.match(/(?<=`)[\w./-]{1,200}(?=`)/g) ?? []);
  const links = brokenLinks(document, file, root, new Set(named.map((each) => join(root, each))));
  const errors = kind === 'file' ? [] : lintDocument({ ...input, text }, kind).findings.filter(isError);
  return [...links.map((fault) => path + fault), ...errors.map((finding) => findingLine(path, finding))];
}
