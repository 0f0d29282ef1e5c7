import { flat, type Group } from '../../core/report/group';
import type { Report } from './report';
import type { Row } from './rows';

interface Style {
  readonly heading: (text: string) => string;
  readonly escape: (text: string) => string;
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

export const STYLES = {
  text: { heading: (text) => text, escape: (text) => text },
  markdown: { heading: (text) => `## ${text}\n`, escape: markdownText },
} satisfies Record<string, Style>;

export function renderReport(report: Report, { heading, escape: literal }: Style): string {
  const list = ({ items, total }: Group, prefix = '', indent = ''): string[] => [
    ...(total > items.length ? [`${indent}- ${prefix}${total - items.length} earlier: \`pawl report --all\``] : []),
    ...items.map((item) => `${indent}- ${prefix}${literal(item)}`),
  ];
  const { attention, source, goal, state, run, steps, sections } = report;
  const flagged = attention.flatMap((each) => list(each, `${each.label}: `));
  return [
    [heading('Attention'), ...(flagged.length > 0 ? flagged : ['Nothing.'])],
    [
      heading('Steps'),
      literal(`${source} is ${state} (run ${run}).${goal && ` Goal: ${goal}`}`),
      ...steps.flatMap(({ id, title, status, evidence }) => [
        `- ${literal(`${status} ${id}: ${title}`)}`,
        ...list(evidence, '', '  '),
      ]),
    ],
    ...sections.map((section) => [heading(section.label), ...list(section)]),
  ]
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

const NEEDS_CARE = /[^ -~]|^[ =+@"-]/;

/** A spreadsheet takes a leading `=`, `+`, `-` or `@` for a formula, and a leading quote for the start of a field. */
const cell = (text: string): string => (NEEDS_CARE.test(text) ? flat(text).replace(/^[=+@"＝＋＠－-]/, "'$&") : text);

export const TSV_HEADER = 'ts\tphase\tdecision\twhy\tevidence\tresult';

export const tsvLine = ({ ts, phase, decision, why, evidence, result }: Row): string =>
  `${cell(ts)}\t${cell(phase)}\t${cell(decision)}\t${cell(why)}\t${cell(evidence)}\t${cell(result)}`;
