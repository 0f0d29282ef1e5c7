import { combine } from '../../core/events/decide';
import type { HostAdapter, Later } from '../../hosts/host';
import { messageOf } from '../../lib/problem';
import type { Env } from '../../system/plugin/folders';
import { registry } from '../registry';
import { handle } from './handle';

/** One hook call from payload to answer. Whatever goes wrong, the action is let through and the user is told. */
export function answerHook(host: HostAdapter, env: Env, read: () => unknown, later: Later = (work) => work()): object {
  try {
    // Loading the registry makes the features' records known, and an adapter may read some of them.
    const known = { env, host, registry };
    const call = host.read(read(), env);
    if (!call) return {};
    const decisions = call.events.map((event) => handle(event, { ...call.place, ...known }, later));
    return call.answer(combine(decisions));
  } catch (error) {
    const message = `A Pawl hook failed and let the action through: ${messageOf(error)}`;
    process.stderr.write(`${message}\n`);
    return host.failure(message);
  }
}
