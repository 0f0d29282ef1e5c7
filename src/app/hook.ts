import type { Later } from '../hosts/host';
import { readStdin, writeOut } from '../system/stdio';
import { answerHook } from './hook/answer-hook';
import { adapters } from './hosts';

const MAX_PAYLOAD_MEGABYTES = 32;

/** `trim` also takes off the one or two byte-order marks that some hosts send. */
const input = (): unknown => JSON.parse(readStdin(MAX_PAYLOAD_MEGABYTES).toString().trim());

/** `mode` is the event's name, or the flag of one of the host's transports. */
export function main(hostName: string, mode: string): void {
  const host = adapters.find(({ name }) => name === hostName);
  if (!host) throw new Error(`Pawl has no adapter for the host "${hostName}".`);
  const answer = (read: () => unknown, later?: Later): object => answerHook(host, process.env, read, later);
  const transport = host.transports?.[mode];
  if (transport) transport(process.env, answer, input);
  else writeOut(JSON.stringify(answer(input)));
}
