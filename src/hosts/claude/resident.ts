import { createInterface } from 'node:readline';
import { orElse } from '../../lib/problem';
import { commandsIn } from '../../lib/shell/unwrap';
import { digest } from '../../lib/text/digest';
import { matchesAny } from '../../lib/text/paths';
import type { Transport } from '../host';
import { fieldOf, textOf } from '../payload';
import { residentTakes, withNotice } from './standby';

/** The revisions of the protocol whose stdio transport and tool calls this server follows, newest first. */
const PROTOCOLS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'];

/** The host turns each field into a string, with JSON for these. */
const JSON_FIELD = /^(tool_input|tool_response|stop_hook_active|background_tasks|session_crons|is_interrupt)$/;

const RESTARTED =
  "Pawl's hook process died and was restarted. An event may have gone unchecked; `pawl status` shows what is on record.";

/** The host is still starting, so what the first events would wait for is loaded now. */
function warmUp(): void {
  commandsIn('true');
  matchesAny(['*']);
  digest('');
}

const payloadFrom = (args: unknown): object =>
  Object.fromEntries(
    Object.entries(Object.assign({}, args)).map(([key, value]) => [
      key,
      JSON_FIELD.test(key) && typeof value === 'string' ? orElse(() => JSON.parse(value), value) : value,
    ]),
  );

/** Keeps the documents that parallel calls have edited, and adds them to the event that ends those calls. */
function batches(): (payload: object) => object {
  const edited = new Map<string, Set<string>>();
  return (payload) => {
    const who = `${textOf(payload, 'session_id')} ${textOf(payload, 'agent_id')}`;
    const paths = edited.get(who) ?? new Set();
    if (fieldOf(payload, 'pawl_part')) edited.set(who, paths.add(textOf(fieldOf(payload, 'tool_input'), 'file_path')));
    if (textOf(payload, 'hook_event_name') !== 'PostToolBatch') return payload;
    edited.delete(who);
    return { ...payload, pawl_edited: [...paths] };
  };
}

/**
 * Serves the frequent hooks from one process, as an MCP server over stdio that lists no tool to the model.
 * The few methods that this takes are fewer lines than loading the SDK would cost in milliseconds.
 */
export const serveHooks: Transport = (env, answerHook) => {
  const deferred: (() => void)[] = [];
  const withBatch = batches();
  const methods: Record<string, (params: unknown) => object> = {
    initialize: (params) => ({
      protocolVersion: PROTOCOLS.find((known) => known === textOf(params, 'protocolVersion')) ?? PROTOCOLS[0],
      capabilities: { tools: {} },
      serverInfo: { name: 'pawl', version: '1' },
    }),
    ping: () => ({}),
    'tools/list'() {
      deferred.push(warmUp);
      return { tools: [] };
    },
    'tools/call'(params) {
      const payload = payloadFrom(fieldOf(params, 'arguments'));
      const { takes, died } = residentTakes(env, payload);
      const later = (work: () => void): void => void deferred.push(work);
      const answer = takes ? answerHook(() => withBatch(payload), later) : {};
      return { content: [{ type: 'text', text: JSON.stringify(died ? withNotice(answer, RESTARTED) : answer) }] };
    },
  };

  function reply(line: string): object | undefined {
    const message: unknown = orElse(() => JSON.parse(line), undefined);
    const [id, name] = [fieldOf(message, 'id'), textOf(message, 'method')];
    const error = (code: number, why: string) => ({ id: id ?? null, error: { code, message: why } });
    if (message === undefined) return error(-32700, 'Parse error');
    if (!name)
      return fieldOf(message, 'result') || fieldOf(message, 'error') ? undefined : error(-32600, 'Invalid request');
    if (id === undefined) return undefined;
    if (!Object.hasOwn(methods, name)) return error(-32601, 'Method not found');
    return { id, result: methods[name]?.(fieldOf(message, 'params')) };
  }

  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(0));
  createInterface({ input: process.stdin }).on('line', (line) => {
    const body = line.trim() && reply(line);
    if (body) process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...body })}\n`);
    for (const work of deferred.splice(0)) work();
  });
};
