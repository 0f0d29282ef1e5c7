import { serveHooks } from '../hosts/claude/resident';
import type { Later } from '../hosts/host';
import { readStdin } from '../system/stdin';
import { writeOut } from '../system/stdout';
import { adapters } from './adapters';
import { answerHook } from './hook/answer-hook';

const MAX_PAYLOAD_MEGABYTES = 32;

export function main(hostName: string, resident: boolean): void {
  const host = adapters.find(({ name }) => name === hostName);
  if (!host) throw new Error(`Pawl has no adapter for the host "${hostName}".`);
  const answer = (read: () => unknown, later?: Later): object => answerHook(host, process.env, read, later);
  if (resident) {
    serveHooks(process.env, answer);
    return;
  }
  // `trim` also takes off the one or two byte-order marks that some hosts send.
  const json = JSON.stringify(answer(() => JSON.parse(readStdin(MAX_PAYLOAD_MEGABYTES).toString().trim())));
  writeOut(json);
}
