import { flat, type Group } from '../../core/report/group';
import { count } from '../../lib/text/excerpt';
import type { Report } from './report';
import { changeText, metricText } from './results';

export interface Item {
  readonly text: string;
  readonly under?: readonly Item[];
}

/** One part of the report, in the words that every format uses. All of its text is literal. */
export interface Part {
  readonly heading: string;
  readonly lead?: string;
  readonly items?: readonly Item[];
  readonly table?: { readonly head: readonly string[]; readonly rows: readonly (readonly string[])[] };
  /** Ids, hashes and logs, which a page may fold away. */
  readonly detail?: boolean;
}

const itemsOf = ({ items, total }: Group, prefix = ''): Item[] =>
  [...(total > items.length ? [`${total - items.length} earlier: pawl report --all`] : []), ...items].map((text) => ({
    text: prefix + text,
  }));

const firstOf = (items: readonly string[], most: number): string[] =>
  items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : [...items];

const costOf = ({ tokens, ms }: Report['reviews'][number]): string =>
  [tokens && `${tokens.toLocaleString('en')} tokens`, ms && `${Math.round(ms / 1000)} s`].filter(Boolean).join(', ') ||
  '–';

/** In the order that a person asks. `most` bounds the lists that the report gives whole. */
export function outlineOf(report: Report, most: number): Part[] {
  const { attention, change, metric, findings, requirements, reviews, steps } = report;
  const flagged = attention.flatMap((each) => itemsOf(each, `${each.label}: `));
  const files = change?.files.map(({ path, added, removed }) => `${flat(path)} +${added} −${removed}`) ?? [];
  const parts: (Part | false | undefined)[] = [
    { heading: 'Attention', ...(flagged.length > 0 ? { items: flagged } : { lead: 'Nothing needs you.' }) },
    change &&
      files.length > 0 && {
        heading: 'Change',
        lead: `${changeText(change)}.`,
        items: firstOf(files, most).map((text) => ({ text })),
      },
    metric && {
      heading: 'Measured',
      lead: `${metricText(metric)}. ${count(metric.attempts.length - 1, 'attempt')}, measured with: ${metric.command}`,
    },
    findings.length > 0 && {
      heading: 'Open findings',
      items: findings.map(({ step, severity, text }) => ({ text: flat(`${severity}, ${step}: ${text}`) })),
    },
    // The goal alone, with no test to show for it, would only repeat the head of the report.
    requirements.some(({ requirement, tests }) => requirement !== report.goal || tests.length > 0) && {
      heading: 'Requirements',
      table: {
        head: ['Requirement', 'Task', 'Fails without it', 'Reviewed by'],
        rows: requirements.map(({ requirement, tasks, tests, reviewers }) =>
          [[requirement], tasks, firstOf(tests, 3), reviewers].map((cell) => flat(cell.join(', ')) || '–'),
        ),
      },
    },
    report.rulings.total > 0 && { heading: 'Rulings', items: itemsOf(report.rulings) },
    reviews.length > 0 && {
      heading: 'Reviews',
      ...(reviews.length > most && { lead: `The latest ${most} of ${reviews.length}.` }),
      table: {
        head: ['Review', 'Verdict', 'Reviewer', 'Findings', 'Cost'],
        rows: reviews
          .slice(-most)
          .map((each) =>
            [
              each.step === each.review ? each.step : `${each.step} ${each.review}`,
              each.pass ? 'pass' : 'fail',
              each.reviewer,
              String(each.findings),
              costOf(each),
            ].map(flat),
          ),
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
  ];
  return parts.flatMap((part) => part || []);
}
