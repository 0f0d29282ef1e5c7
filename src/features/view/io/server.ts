import client from 'text:../page/client.js';
import style from 'text:../page/view.css';
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { join } from 'node:path';
import type { Repo } from '../../../core/run/code';
import type { Facts } from '../../../core/run/facts';
import { messageOf, orElse } from '../../../lib/problem';
import { digest } from '../../../lib/text/digest';
import { clip } from '../../../lib/text/excerpt';
import { html, trusted } from '../../../lib/text/html';
import { readText, replaceFile } from '../../../system/files';
import { page } from '../../report/html';
import { type Comment, MAX_COMMENT_CHARS, MAX_QUOTE_CHARS } from '../comments';
import { markRead, mockupsIn, partsOf, textShown } from './content';
import { viewFolder } from './inbox';

interface Answer {
  readonly status?: number;
  readonly type?: string;
  readonly body: string;
  readonly policy?: string;
}

interface Site {
  readonly repo: Repo;
  /** The world as it is now, with that run as its subject. */
  readonly look: (run: string | undefined) => Facts;
  readonly file: string | undefined;
  readonly onUse: () => void;
}

const MAX_BODY_BYTES = 1024 * 1024;
const MOCKUP_POLICY =
  "sandbox allow-scripts; default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; font-src data:; form-action 'none'";

const token = (): string => randomBytes(18).toString('base64url');
const matches = (given: string, secret: string): boolean =>
  timingSafeEqual(Buffer.from(digest(given)), Buffer.from(digest(secret)));
const refusal = (status: number, body: string): Answer => ({ status, body });

async function bodyOf(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  return size > MAX_BODY_BYTES ? undefined : Buffer.concat(chunks).toString();
}

function receive({ repo, file }: Site, facts: Facts, body: string | undefined): Answer {
  const sent: Record<string, unknown> = orElse(() => ({ ...JSON.parse(body ?? '') }), {});
  const [kind, about = '', quote = '', text = ''] = ['kind', 'about', 'quote', 'text'].map((key) =>
    typeof sent[key] === 'string' ? sent[key].trim() : '',
  );
  if (body === undefined || text.length > MAX_COMMENT_CHARS)
    return refusal(413, `A comment holds at most ${MAX_COMMENT_CHARS} characters. Split it, and send the parts.`);
  const shown = kind === 'read' && textShown(facts, file);
  if (shown) markRead(repo, shown);
  else if (kind === 'pick' || (kind === 'remark' && text)) {
    const session = orElse(() => facts.run()?.session, undefined);
    const comment: Comment = { kind, about: clip(about, 300), quote: clip(quote, MAX_QUOTE_CHARS), text, session };
    replaceFile(join(viewFolder(repo), `${Date.now()}-${token().slice(0, 4)}.json`), JSON.stringify(comment));
  } else return refusal(400, 'There is nothing to send.');
  return { body: 'Saved.' };
}

function shell(parts: ReturnType<typeof partsOf>, title: string): Answer {
  const nonce = token();
  const part = (id: string) =>
    html`<div id="${id}" data-version="${digest(parts[id]?.markup ?? '')}">${parts[id]}</div>`;
  const body = html`<style>${trusted(style)}</style><main>${['head', 'mockups', 'document', 'comments', 'report'].map(part)}</main><nav aria-label="Runs">${part('runs')}</nav><div id="dock"><p id="notice" role="status"></p><div id="editor" hidden><q id="quote"></q><label for="text">Comment</label><textarea id="text" rows="3"></textarea><button id="send">Send</button> <button id="cancel">Cancel</button></div></div><script nonce="${nonce}">${trusted(client)}</script>`;
  const allowed = `script-src 'nonce-${nonce}'; connect-src 'self'; frame-src 'self'`;
  return { type: 'text/html', body: page(title, body, allowed) };
}

/** The page is at `/KEY/`. Mock-ups have a secret of their own, since a frame can read its own address. */
export function viewServer(site: Site): { server: Server; path: string } {
  const [key, mockupKey] = [token(), token()];
  async function answer(request: IncomingMessage): Promise<Answer> {
    const { host = '', origin } = request.headers;
    // A page elsewhere can point a name of its own at this address.
    if (!/^(127\.0\.0\.1|localhost):\d+$/.test(host) || (origin !== undefined && origin !== `http://${host}`))
      return refusal(403, 'This page answers only itself, on this machine.');
    const { pathname, searchParams } = new URL(request.url ?? '', `http://${host}`);
    const [, secret = '', name = '', ...rest] = pathname.split('/');
    const facts = site.look(searchParams.get('run') || undefined);
    if (matches(secret, mockupKey) && rest.length === 0) {
      const mockup = mockupsIn(site.repo, facts).find((each) => encodeURIComponent(each.name) === name);
      return mockup
        ? { type: 'text/html', body: readText(mockup.file) ?? '', policy: MOCKUP_POLICY }
        : refusal(404, 'There is no such mock-up.');
    }
    if (!matches(secret, key)) return refusal(403, 'The address lacks its key. Use the one that `pawl view` printed.');
    site.onUse();
    if (request.method === 'POST' && name === 'send') return receive(site, facts, await bodyOf(request));
    if (rest.length > 0 || (name !== '' && name !== 'parts')) return refusal(404, 'There is no such page.');
    const parts = partsOf(site.repo, facts, site.file, `/${mockupKey}/`);
    if (name === '') return shell(parts, orElse(() => facts.run()?.start.goal, '') || 'Runs');
    const changed = Object.entries(parts).flatMap(([id, { markup }]) =>
      searchParams.get(id) === digest(markup) ? [] : [{ id, markup, version: digest(markup) }],
    );
    return { type: 'application/json', body: JSON.stringify(changed) };
  }
  const server = createServer(async (request, response) => {
    const answered = await answer(request).catch((error) => refusal(500, messageOf(error)));
    const { status = 200, type = 'text/plain', body, policy = "frame-ancestors 'none'" } = answered;
    response.writeHead(status, {
      'Content-Type': `${type}; charset=utf-8`,
      'Content-Security-Policy': policy,
      'Cache-Control': 'no-store',
      'Referrer-Policy': 'same-origin',
      'X-Content-Type-Options': 'nosniff',
    });
    response.end(body);
  });
  return { server, path: `/${key}/` };
}
