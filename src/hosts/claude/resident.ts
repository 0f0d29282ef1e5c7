import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { commandsIn } from '../../lib/shell/unwrap';
import { digest } from '../../lib/text/digest';
import { matchesAny } from '../../lib/text/glob';
import { sessionsFolder } from '../../system/ledger/sessions';
import type { Env } from '../../system/plugin/folders';
import type { Later } from '../host';
import { fieldOf, textOf } from '../payload';
import { JSON_FIELDS } from './resident-fields';

const RESTARTED =
  "Pawl's hook process died and was restarted. An event may have gone unchecked; `pawl status` shows what is on record.";

/** The host restarts this process when it dies. A marker that the last one never removed shows that it did. */
function predecessorDied(env: Env): boolean {
  const marker = join(sessionsFolder(env), `resident-${process.ppid}`);
  const session = env.CLAUDE_CODE_SESSION_ID ?? '';
  try {
    const died = existsSync(marker) && readFileSync(marker, 'utf8') === session;
    mkdirSync(dirname(marker), { recursive: true });
    writeFileSync(marker, session);
    process.on('exit', (code) => code === 0 && rmSync(marker, { force: true }));
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(0));
    return died;
  } catch {
    // The hooks themselves report a state folder that cannot be written.
    return false;
  }
}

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
      JSON_FIELDS.includes(key) && typeof value === 'string' && /^([[{]|true$|false$)/.test(value)
        ? JSON.parse(value)
        : value,
    ]),
  );

/**
 * Serves the frequent hooks from one process, as an MCP server over stdio that lists no tool to the model.
 * The three methods that this takes are fewer lines than loading the SDK would cost in milliseconds.
 */
export function serveHooks(env: Env, answerHook: (read: () => unknown, later: Later) => object): void {
  let untold = predecessorDied(env);
  const deferred: (() => void)[] = [];
  const methods: Record<string, (params: unknown) => object> = {
    initialize: (params) => ({
      protocolVersion: textOf(params, 'protocolVersion'),
      capabilities: { tools: {} },
      serverInfo: { name: 'pawl', version: '1' },
    }),
    ping: () => ({}),
    'tools/list'() {
      deferred.push(warmUp);
      return { tools: [] };
    },
    'tools/call'(params) {
      const answer = answerHook(
        () => payloadFrom(fieldOf(params, 'arguments')),
        (work) => deferred.push(work),
      );
      const told = untold
        ? { ...answer, systemMessage: `${RESTARTED}\n${textOf(answer, 'systemMessage')}`.trim() }
        : answer;
      untold = false;
      return { content: [{ type: 'text', text: JSON.stringify(told) }] };
    },
  };
  const { createInterface }: typeof import('node:readline') = require('node:readline');
  createInterface({ input: process.stdin }).on('line', (line) => {
    const message: unknown = line.trim() ? JSON.parse(line) : undefined;
    const [id, method] = [fieldOf(message, 'id'), methods[textOf(message, 'method')]];
    if (id === undefined) return;
    const body = method
      ? { result: method(fieldOf(message, 'params')) }
      : { error: { code: -32601, message: 'Method not found' } };
    process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...body })}\n`);
    for (const work of deferred.splice(0)) work();
  });
}
