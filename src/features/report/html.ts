import style from 'text:./page.css';
import type { FileDiff } from '../../lib/diff';
import { looksSecret } from '../../lib/file-kinds';
import { clip } from '../../lib/text/excerpt';
import { type Html, html, trusted } from '../../lib/text/html';
import { redact } from '../../lib/text/redact';
import { shown } from '../unattended/metric';
import { type Item, outlineOf, type Part, type Table } from './render';
import type { Report } from './report';
import { type Metric, metricText } from './results';

const MOST_DIFF_LINES = 20_000;
const OPEN_DIFF_LINES = 300;

const list = (items: readonly Item[]): Html =>
  items.length > 0
    ? html`<ul>${items.map(({ text, under = [] }) => html`<li>${text}${list(under)}</li>`)}</ul>`
    : trusted('');

const table = ({ head, rows }: Table): Html =>
  html`<table><thead><tr>${head.map((cell) => html`<th>${cell}</th>`)}</tr></thead><tbody>${rows.map(
    (row) => html`<tr>${row.map((cell, n) => html`<td data-label="${head[n]}">${cell}</td>`)}</tr>`,
  )}</tbody></table>`;

/** Each attempt is a dot, and the line is the best so far. */
function plot(metric: Metric): Html {
  const { attempts, target } = metric;
  const values = [...attempts.map(({ value }) => value), ...(target === undefined ? [] : [target])];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const x = (n: number): number => Math.round(80 + (380 * n) / Math.max(1, attempts.length - 1));
  const y = (value: number): number => Math.round(150 - (130 * (value - low)) / (high - low || 1));
  const best = attempts.map(({ value, kept }, n) =>
    n === 0 ? `M${x(0)} ${y(value)}` : `H${x(n)}${kept ? `V${y(value)}` : ''}`,
  );
  return html`<svg viewBox="0 0 480 185" role="img" aria-label="${metricText(metric)}">${[...new Set([low, high])].map(
    (value) => html`<text x="68" y="${y(value) + 4}" text-anchor="end">${shown(Number(value.toPrecision(4)))}</text>`,
  )}${target !== undefined && html`<path class="target" d="M80 ${y(target)}H460"/><text x="84" y="${y(target) - 6}">target</text>`}<path class="best" d="${best.join('')}"/>${attempts.map(
    ({ value, kept }, n) =>
      html`<circle class="${kept ? 'kept' : 'rejected'}" cx="${x(n)}" cy="${y(value)}" r="4"><title>${shown(value)}</title></circle>`,
  )}<text x="270" y="180" text-anchor="middle">attempts in order · filled: accepted · hollow: rejected</text></svg>`;
}

const LINE_KINDS: Readonly<Record<string, string>> = { '+': 'added', '-': 'removed', '@': 'hunk' };

function hunkLines({ path, text }: FileDiff): string[] {
  const hunks = looksSecret(path) || !text.includes('\n@@') ? '' : text.slice(text.indexOf('\n@@') + 1);
  return hunks ? hunks.trimEnd().split('\n') : [];
}

function diffs(files: readonly FileDiff[]): Html[] {
  let used = 0;
  return files.map((file) => {
    const all = hunkLines(file);
    const kept = all.slice(0, Math.max(0, MOST_DIFF_LINES - used)).map((line) => clip(line, 1000));
    used += all.length;
    const lines = kept.length > 0 ? redact(kept.join('\n')).split('\n') : [];
    const whyEmpty = looksSecret(file.path) ? 'It may hold a secret, so it is not shown.' : 'No text to show.';
    const note = all.length === 0 ? whyEmpty : kept.length < all.length && 'The rest is too long to show.';
    const spans = lines.map((line) => html`<span class="${LINE_KINDS[line[0] ?? ''] ?? 'same'}">${line}\n</span>`);
    const body = html`${spans.length > 0 && html`<pre tabindex="0">${spans}</pre>`}${note && html`<p>${note}</p>`}`;
    return html`<details class="file" id="file-${encodeURIComponent(file.path)}"${used <= OPEN_DIFF_LINES && trusted(' open')}><summary>${file.path}</summary>${body}</details>`;
  });
}

export const reportHead = ({ result, goal, source, state, caveats }: Report): Html =>
  html`<header><h1>${goal || source}</h1><p class="result ${state === 'complete' && caveats.length > 0 ? 'waiting' : state}">${result.text}</p></header>`;

export function reportBody(report: Report, diff: readonly FileDiff[], most: number): Html {
  const parts = outlineOf(report, most);
  const body = ({ heading, lead, items = [], table: rows }: Part): Html =>
    html`${lead && html`<p>${lead}</p>`}${heading === 'Measured' && report.metric && plot(report.metric)}${list(items)}${rows && table(rows)}`;
  const kindOf = ({ heading, items }: Part): string =>
    heading === 'Attention' && items ? 'attention' : heading === 'Change' ? 'files' : '';
  return html`${parts.map((part) => !part.detail && html`<section class="${kindOf(part)}"><h2>${part.heading}</h2>${body(part)}</section>`)}${
    diff.length > 0 && html`<section><h2>Diff</h2>${diffs(diff)}</section>`
  }${parts.map((part) => part.detail && html`<section><details id="steps"><summary><h2>${part.heading}</h2></summary>${body(part)}</details></section>`)}`;
}

/** A whole document. `allow` adds to what its content security policy lets it load, which is nothing. */
export const page = (title: string, body: Html, allow = ''): string =>
  html`<!doctype html><html lang="${/\p{Script=Hangul}/u.test(title) ? 'ko' : 'en'}"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1"><meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; ${allow}"><title>${title} · Pawl</title><style>${trusted(style)}</style></head><body>${body}</body></html>`
    .markup;

export const reportPage = (report: Report, diff: readonly FileDiff[], most: number): string =>
  page(report.goal || report.source, html`<main>${reportHead(report)}${reportBody(report, diff, most)}</main>`);
