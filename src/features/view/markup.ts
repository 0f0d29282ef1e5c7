import type { Finding } from '../../lib/problem';
import { count } from '../../lib/text/excerpt';
import { type Html, html, renderBlocks } from '../../lib/text/html';
import type { Filed } from './comments';

export interface Document {
  readonly name: string;
  readonly text: string;
  readonly findings: readonly Finding[];
  /** As the user last read it. */
  readonly read: string;
  readonly waits: boolean;
}

export interface Mockup {
  readonly name: string;
  readonly file: string;
  readonly modified: number;
}

export interface RunLink {
  readonly id: string;
  readonly title: string;
  readonly state: string;
}

const findingMarkup = ({ severity, message, fix }: Finding): Html =>
  html`<p class="finding ${severity}"><b>${severity}</b> ${message} ${fix}</p>`;

export function documentMarkup({ name, text, findings, read, waits }: Document): Html {
  const blocks = renderBlocks(text);
  const [now, before] = [blocks, read === text ? blocks : renderBlocks(read)].map(
    (each) => new Set(each.map(({ source }) => source)),
  );
  const gone = [...(before ?? [])].filter((source) => !now?.has(source));
  const fresh = blocks.filter(({ source }) => !before?.has(source)).length;
  const within = (n: number): Finding[] =>
    findings.filter(
      ({ line }) =>
        (n === 0 || line >= (blocks[n]?.line ?? 0)) && line < (blocks[n + 1]?.line ?? Number.POSITIVE_INFINITY),
    );
  const changes =
    fresh + gone.length > 0 &&
    html`<p class="since">${count(fresh, 'passage')} marked below ${fresh === 1 ? 'is' : 'are'} new since you last read it. <button id="read" data-send="read" data-about="${name}">Mark as read</button></p>${
      gone.length > 0 &&
      html`<details id="gone"><summary>What was removed or replaced</summary>${gone.map((source) => html`<pre class="removed">${source}</pre>`)}</details>`
    }`;
  return html`<section><h2>${waits ? 'Waiting for you' : 'Document'}: <span class="name">${name}</span></h2><p class="hint">Select text, or move to a passage with Tab and press Enter, to comment.${waits && ' Approve it in the editor.'}</p>${changes}<article data-about="${name}">${blocks.map(
    (block, n) =>
      html`<div id="line-${block.line}" tabindex="0" class="block ${before?.has(block.source) ? '' : 'changed'}">${block.html}</div>${within(n).map(findingMarkup)}`,
  )}</article></section>`;
}

/** With no `allow-same-origin` and no referrer, a frame knows nothing of the page's address, which holds the key. */
export const mockupsMarkup = (mockups: readonly Mockup[], at: string): Html =>
  html`<section><h2>Mock-ups</h2><div class="mockups">${mockups.map(
    ({ name, modified }, n) =>
      html`<figure><iframe title="${name}" src="${at}${encodeURIComponent(name)}?${Math.round(modified)}" sandbox="allow-scripts" referrerpolicy="no-referrer"></iframe><figcaption>${name} <button id="pick-${n}" data-send="pick" data-about="${name}">Pick this</button></figcaption></figure>`,
  )}</div></section>`;

export const commentsMarkup = (comments: readonly Filed[]): Html =>
  html`<section><h2>Your comments</h2><ul class="comments">${comments.map(
    ({ comment: { kind, about, quote, text, sent } }) =>
      html`<li>${quote && html`<q>${quote}</q>`}${kind === 'pick' ? `Picked ${about}` : text} <small>${sent ? 'The agent has it.' : 'Goes with your next prompt.'}</small></li>`,
  )}</ul></section>`;

export const runsMarkup = (runs: readonly RunLink[], shown: string | undefined): Html =>
  html`<h2>Runs</h2>${runs.map(
    ({ id, title, state }) =>
      html`<a id="run-${id}" href="?run=${encodeURIComponent(id)}" aria-current="${id === shown ? 'page' : 'false'}">${title}<small>${state}</small></a>`,
  )}`;
