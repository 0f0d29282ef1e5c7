import { flat, type Group } from '../../core/report/group';
import { compact } from '../../lib/list';
import { count } from '../../lib/text/excerpt';
import type { Row } from './log';
import type { Report } from './report';
import { changeText, metricText } from './results';

export interface Item {
  readonly text: string;
  readonly under?: readonly Item[];
}

export interface Table {
  readonly head: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

/** One part of the report, in the words that every format uses. All of its text is literal. */
export interface Part {
  readonly heading: string;
  readonly lead?: string;
  readonly items?: readonly Item[];
  readonly table?: Table;
  /** Ids, hashes and logs, which a page may fold away. */
  readonly detail?: boolean;
}

const plain = (texts: readonly string[], prefix = ''): Item[] => texts.map((text) => ({ text: prefix + text }));

const itemsOf = ({ items, total }: Group, prefix = ''): Item[] =>
  plain(total > items.length ? [`${total - items.length} earlier: pawl report --all`, ...items] : items, prefix);

const firstOf = (items: readonly string[], most: number): string[] =>
  items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : [...items];

const requirementCells = ({ requirement, tasks, tests, reviewers }: Report['requirements'][number]): string[] =>
  [[requirement], tasks, firstOf(tests, 3), reviewers].map((cell) => flat(cell.join(', ')) || '–');

function reviewCells({ step, review, pass, reviewer, findings, tokens, ms }: Report['reviews'][number]): string[] {
  const cost = compact([tokens && `${tokens.toLocaleString('en')} tokens`, ms && `${Math.round(ms / 1000)} s`]);
  const which = step === review ? step : `${step} ${review}`;
  return [which, pass ? 'pass' : 'fail', reviewer, String(findings), cost.join(', ') || '–'].map(flat);
}

/** In the order that a person asks. `most` bounds the lists that the report gives whole. */
export function outlineOf(report: Report, most: number): Part[] {
  const { attention, change, metric, findings, requirements, reviews, steps } = report;
  const flagged = attention.flatMap((each) => itemsOf(each, `${each.label}: `));
  const files = change?.files.map(({ path, added, removed }) => `${flat(path)} +${added} −${removed}`) ?? [];
  return compact<Part>([
    { heading: 'Attention', ...(flagged.length > 0 ? { items: flagged } : { lead: 'Nothing needs you.' }) },
    change?.files[0] && { heading: 'Change', lead: `${changeText(change)}.`, items: plain(firstOf(files, most)) },
    metric && {
      heading: 'Measured',
      lead: `${metricText(metric)}. ${count(metric.attempts.length - 1, 'attempt')}, measured with: ${metric.command}`,
    },
    findings.length > 0 && {
      heading: 'Open findings',
      items: plain(findings.map(({ step, severity, text }) => flat(`${severity}, ${step}: ${text}`))),
    },
    // The goal alone, with no test to show for it, would only repeat the head of the report.
    requirements.some(({ requirement, tests }) => requirement !== report.goal || tests.length > 0) && {
      heading: 'Requirements',
      table: {
        head: ['Requirement', 'Task', 'Fails without it', 'Reviewed by'],
        rows: requirements.map(requirementCells),
      },
    },
    report.rulings.total > 0 && { heading: 'Rulings', items: itemsOf(report.rulings) },
    reviews.length > 0 && {
      heading: 'Reviews',
      ...(reviews.length > most && { lead: `The latest ${most} of ${reviews.length}.` }),
      table: {
        head: ['Review', 'Verdict', 'Reviewer', 'Findings', 'Cost'],
        rows: reviews.slice(-most).map(reviewCells),
      },
    },
    ...report.sections.map((section) => ({ heading: section.label, items: itemsOf(section) })),
    {
      heading: 'Steps',
      detail: true,
      lead: `${report.source} is ${report.state} (run ${report.run}).`,
      items: steps.map(({ id, title, status, evidence }) => ({
        text: `${status} ${id}: ${title}`,
        under: itemsOf(evidence),
      })),
    },
  ]);
}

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
