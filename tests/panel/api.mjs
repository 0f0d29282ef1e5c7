// A Messages API on loopback for the real SDK, and the CLI pointed at it with nothing inherited.
import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { PAWL } from '../support/project.mjs';

const ERRORS = {
  401: 'authentication_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

export const opinion = (verdict, ...findings) =>
  JSON.stringify({
    findings: findings.map(([severity, path, line, text]) => ({ severity, path, line, text })),
    summary: '',
    verdict,
  });

function stream(response, model, { text, tools = [], stop, cut, usage }) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const send = (type, rest, then) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...rest })}\n\n`, then);
  const start = { input_tokens: 100, output_tokens: 1, ...usage };
  send('message_start', {
    message: { id: 'msg_1', type: 'message', role: 'assistant', model, content: [], stop_reason: null, usage: start },
  });
  const blocks = [
    ...(text === undefined ? [] : [[{ type: 'text', text: '' }, 'text_delta', 'text', text]]),
    ...tools.map(([name, input], n) => [
      { type: 'tool_use', id: `toolu_${n}`, name, input: {} },
      'input_json_delta',
      'partial_json',
      JSON.stringify(input),
    ]),
  ];
  blocks.forEach(([block, type, key, whole], index) => {
    send('content_block_start', { index, content_block: block });
    for (const piece of [whole.slice(0, 7), whole.slice(7)])
      send('content_block_delta', { index, delta: { type, [key]: piece } });
    send('content_block_stop', { index });
  });
  if (cut === 'stall') return;
  if (cut === 'reset') return send('ping', {}, () => setTimeout(() => response.destroy(), 200));
  if (cut === 'error') send('error', { error: { type: 'overloaded_error', message: 'Overloaded' } });
  if (!cut) {
    const stop_reason = stop ?? (tools.length > 0 ? 'tool_use' : 'end_turn');
    send('message_delta', { delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: 10 } });
    send('message_stop', {});
  }
  response.end();
}

/**
 * `answer(body, n)` gives, now or later, a text, `{text, tools: [[name, input]], stop, usage}`, `{status, headers}`, or
 * a text with `cut`: `end`, `reset`, `error` or `stall`.
 */
export async function startApi(answer) {
  const api = { requests: [], mostAtOnce: 0 };
  let open = 0;
  const server = createServer(async (request, response) => {
    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    const body = JSON.parse(Buffer.concat(chunks).toString());
    api.mostAtOnce = Math.max(api.mostAtOnce, ++open);
    const given = await answer(body, api.requests.push(body));
    open--;
    const reply = typeof given === 'string' ? { text: given } : given;
    if (!reply.status) return stream(response, body.model, reply);
    const error = { type: ERRORS[reply.status] ?? 'api_error', message: 'Said the mock' };
    response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers });
    response.end(JSON.stringify({ type: 'error', error }));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  api.env = { ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`, ANTHROPIC_API_KEY: 'dummy' };
  api.close = () => {
    server.closeAllConnections();
    server.close();
  };
  return api;
}

export const never = () => new Promise(() => {});

/** Not `project.pawl`, which would block the server in this process. */
export function pawlAt(api, project, args, { env, input = '', cwd = '.', started } = {}) {
  const child = spawn(process.execPath, [PAWL, ...(Array.isArray(args) ? args : args.split(' '))], {
    cwd: join(project.root, cwd),
    env: { ...project.env, ...api.env, ...env },
  });
  started?.(child);
  const text = { out: '', err: '' };
  child.stdout.setEncoding('utf8').on('data', (chunk) => (text.out += chunk));
  child.stderr.setEncoding('utf8').on('data', (chunk) => (text.err += chunk));
  child.stdin.end(input);
  return new Promise((resolve) =>
    child.on('close', (code) => resolve({ code, ...text, json: text.out.startsWith('{') && JSON.parse(text.out) })),
  );
}

/** One command against a server of its own. */
export async function pawlWith(answer, project, args, options) {
  const api = await startApi(typeof answer === 'function' ? answer : () => answer);
  try {
    const result = await pawlAt(api, project, args, options);
    return { ...result, requests: api.requests, mostAtOnce: api.mostAtOnce };
  } finally {
    api.close();
  }
}

export function setReview(project, review) {
  const folder = process.platform === 'darwin' ? 'Library/Application Support' : '.config';
  const file = join(project.home, folder, 'pawl/config.yaml');
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify({ review }));
}

export const promptOf = ({ messages: [{ content }] }) =>
  typeof content === 'string' ? content : content.map(({ text }) => text).join('');
