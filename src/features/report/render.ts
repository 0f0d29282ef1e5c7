import { flat } from '../../core/report/group';
import { type Item, outlineOf, type Part } from './outline';
import type { Report } from './report';
import type { Row } from './rows';

type Table = NonNullable<Part['table']>;

interface Style {
  readonly heading: (text: string) => string;
  readonly escape: (text: string) => string;
  readonly table: (table: Table) => string[];
}

// GitHub acts on mentions, references and addresses even after a backslash ("Fixes #3" closes an issue), but not in code.
const LIVE = /((?<![\w@])@[\w/-]+|(?:\b[\w.-]{1,100}\/[\w.-]{1,100})?#\d+|\bGH-\d+|(?:https?:\/\/|\bwww\.)[^\s`]+)/i;

/** Someone else's text as one line of Markdown that shows those characters and does nothing else. */
function markdownText(text: string): string {
  const parts = text.split(LIVE);
  const inCode = (n: number): boolean => n % 2 === 1 || (parts[n] === '' && n > 0 && n < parts.length - 1);
  return parts
    .map((part, n) =>
      inCode(n)
        ? `${inCode(n - 1) ? '' : '`'}${part}${inCode(n + 1) ? '' : '`'}`
        : part.replace(/[\\`*_[\]<>|~&$]/g, '\\$&'),
    )
    .join('')
    .replace(/^[#+=-]|(?<=^\d{1,9})[.)]/, '\\$&');
}

const markdownRow = (cells: readonly string[]): string =>
  // A bar ends a cell even inside code.
  `| ${cells.map((cell) => markdownText(cell).replace(/\\.|\|/g, (found) => (found === '|' ? '\\|' : found))).join(' | ')} |`;

export const STYLES = {
  text: {
    heading: (text) => text,
    escape: (text) => text,
    table: ({ head, rows }) =>
      rows.map(
        ([first, ...rest]) =>
          `- ${[first, ...rest.flatMap((cell, n) => (cell === '–' ? [] : `${head[n + 1]?.toLowerCase()}: ${cell}`))].join(' · ')}`,
      ),
  },
  markdown: {
    heading: (text) => `## ${text}\n`,
    escape: markdownText,
    table: ({ head, rows }) => ['', markdownRow(head), `|${'---|'.repeat(head.length)}`, ...rows.map(markdownRow)],
  },
} satisfies Record<string, Style>;

export function renderReport(report: Report, most: number, { heading, escape: literal, table }: Style): string {
  const list = (items: readonly Item[], indent = ''): string[] =>
    items.flatMap(({ text, under = [] }) => [`${indent}- ${literal(text)}`, ...list(under, `${indent}  `)]);
  const parts = outlineOf(report, most).map((part) => [
    heading(part.heading),
    ...(part.lead ? [literal(part.lead)] : []),
    ...list(part.items ?? []),
    ...(part.table ? table(part.table) : []),
  ]);
  const head = [report.result.text, report.goal && `Goal: ${report.goal}`].filter(Boolean).join(' ');
  return [[literal(head)], ...parts].map((lines) => lines.join('\n').replace('\n\n\n', '\n\n')).join('\n\n');
}

const NEEDS_CARE = /[^ -~]|^[ =+@"-]/;

/** A spreadsheet takes a leading `=`, `+`, `-` or `@` for a formula, and a leading quote for the start of a field. */
const cell = (text: string): string => (NEEDS_CARE.test(text) ? flat(text).replace(/^[=+@"＝＋＠－-]/, "'$&") : text);

export const TSV_HEADER = 'ts\tphase\tdecision\twhy\tevidence\tresult';

export const tsvLine = ({ ts, phase, decision, why, evidence, result }: Row): string =>
  `${cell(ts)}\t${cell(phase)}\t${cell(decision)}\t${cell(why)}\t${cell(evidence)}\t${cell(result)}`;
