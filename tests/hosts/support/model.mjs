import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as bodyOf } from 'node:stream/consumers';

const strings = (value) =>
  typeof value === 'string' ? [value] : value && typeof value === 'object' ? Object.values(value).flatMap(strings) : [];

/** The APIs that the hosts speak: where a request keeps its messages, and a turn as a stream of events. */
const APIS = [
  {
    path: /^\/v1\/messages(\?|$)/,
    messages: (body) => body.messages,
    isModel: ({ role }) => role === 'assistant',
    stream: ({ say, tool, input }, id, tokens) => [
      {
        type: 'message_start',
        message: {
          id,
          type: 'message',
          role: 'assistant',
          model: 'scripted',
          content: [],
          usage: { input_tokens: tokens, output_tokens: 0 },
        },
      },
      {
        type: 'content_block_start',
        index: 0,
        content_block: tool ? { type: 'tool_use', id, name: tool, input: {} } : { type: 'text', text: '' },
      },
      {
        type: 'content_block_delta',
        index: 0,
        delta: tool
          ? { type: 'input_json_delta', partial_json: JSON.stringify(input) }
          : { type: 'text_delta', text: say },
      },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 7 } },
      { type: 'message_stop' },
    ],
  },
  {
    path: /\/responses$/,
    messages: (body) => body.input,
    isModel: (item) => item.role === 'assistant' || /_call$/.test(item.type),
    stream({ say, tool, input, namespace }, id, tokens) {
      const call =
        typeof input === 'string'
          ? { type: 'custom_tool_call', input }
          : { type: 'function_call', arguments: JSON.stringify(input) };
      const item = tool
        ? { ...call, name: tool, namespace, call_id: id }
        : { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text: say }] };
      const usage = { input_tokens: tokens, output_tokens: 7, total_tokens: tokens + 7 };
      return [
        { type: 'response.created', response: { id } },
        { type: 'response.output_item.done', item },
        { type: 'response.completed', response: { id, usage } },
      ];
    },
  },
  {
    path: /\/chat\/completions$/,
    messages: (body) => body.messages,
    isModel: ({ role }) => role === 'assistant',
    stream({ say, tool, input }, id, tokens) {
      const chunk = (choice, more) => ({
        ...{ id, object: 'chat.completion.chunk', created: 0, model: 'scripted', ...more },
        choices: [{ index: 0, ...choice }],
      });
      const call = { index: 0, id, type: 'function', function: { name: tool, arguments: JSON.stringify(input) } };
      const usage = { prompt_tokens: tokens, completion_tokens: 7, total_tokens: tokens + 7 };
      return [
        chunk({ delta: { role: 'assistant', ...(tool ? { tool_calls: [call] } : { content: say }) } }),
        chunk({ delta: {}, finish_reason: tool ? 'tool_calls' : 'stop' }, { usage }),
        '[DONE]',
      ];
    },
  },
  {
    path: /[gG]enerateContent/,
    messages: (body) => body.contents,
    isModel: ({ role }) => role === 'model',
    stream: ({ say, tool, input }, _id, tokens) => [
      {
        candidates: [
          {
            content: { role: 'model', parts: [tool ? { functionCall: { name: tool, args: input } } : { text: say }] },
            finishReason: 'STOP',
          },
        ],
        usageMetadata: { promptTokenCount: tokens, candidatesTokenCount: 7, totalTokenCount: tokens + 7 },
      },
    ],
  },
];

/**
 * A scripted model on loopback. `answer` gets each request that offers tools, as `{ body, all, fresh }`: every text in
 * it, and those since the model last spoke. It gives `{ say }`, `{ tool, input }`, or `{ status, error }` to refuse.
 */
export async function scriptedModel(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const raw = await bodyOf(incoming);
    const api = incoming.method === 'POST' && APIS.find(({ path }) => path.test(incoming.url));
    if (!api) return response.writeHead(404).end();
    const body = JSON.parse(raw);
    const messages = api.messages(body);
    const fresh = strings(messages.slice(messages.findLastIndex(api.isModel) + 1)).join('\n');
    const request = { body, fresh, all: strings(body).join('\n') };
    // Titles and summaries are asked for with no tools.
    const isTurn = body.tools?.length > 0 || messages.some((item) => item.tools);
    if (isTurn) requests.push(request);
    const turn = isTurn ? await answer(request) : { say: 'Untitled' };
    if (turn.status)
      return response
        .writeHead(turn.status, { 'content-type': 'application/json' })
        .end(JSON.stringify({ error: { code: turn.status, ...turn.error } }));
    const events = api.stream(turn, `call_${requests.length}`, turn.tokens ?? 100);
    if (incoming.url.includes(':generateContent'))
      return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(events[0]));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of events) {
      if (event.type) response.write(`event: ${event.type}\n`);
      response.write(`data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  // As the hosts' proxy too, it refuses whatever they would fetch from elsewhere.
  server.on('connect', (_request, socket) => socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
