import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isSwitchedOff } from '../../core/run/facts';
import { orElse } from '../../lib/problem';
import { safeName, sessionsFolder } from '../../system/ledger/sessions';
import type { Env } from '../../system/plugin/folders';
import { writeOut } from '../../system/stdio';
import { isSilenced, type Transport } from '../host';
import { textOf } from '../payload';
import { sessionMemory } from '../session-memory';

// Each frequent event goes to the resident process and to a standby hook, and one of them must answer. A file for each
// session says which: it holds the resident's process id once the host has really called it, or else the last event
// that the standby took.

const fileOf = (env: Env, payload: unknown): string =>
  join(env.CLAUDE_PLUGIN_DATA || sessionsFolder(env), safeName(textOf(payload, 'session_id')) || 'unnamed');

const keyOf = (payload: unknown): string =>
  `event ${textOf(payload, 'hook_event_name')} ${textOf(payload, 'tool_use_id') || textOf(payload, 'prompt_id')}`;

const holderIn = (file: string): string => orElse(() => readFileSync(file, 'utf8').trim(), '');
const isProcess = (holder: string): boolean => /^\d+$/.test(holder);
const isAlive = (holder: string): boolean => isProcess(holder) && orElse(() => process.kill(Number(holder), 0), false);

/** Where the file cannot be written both answer, which repeats a message and lets nothing through. */
const claim = (file: string, holder: string): void =>
  orElse(() => {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `${holder}\n`);
  }, undefined);

export const forgetResident = (env: Env, payload: unknown): void =>
  orElse(() => rmSync(fileOf(env, payload), { force: true }), undefined);

const NO_SERVER =
  "Pawl's MCP server is not connected, so Claude Code reports failed hooks. Slower hooks stand in, and every rule still holds.";

/** A whole turn has gone by with no resident process, and the user has not been told. */
function isNews(env: Env, payload: unknown): boolean {
  const memory = sessionMemory(env, textOf(payload, 'session_id'));
  if (textOf(payload, 'hook_event_name') !== 'Stop' || isSilenced(env) || isSwitchedOff(memory.all)) return false;
  if (memory.all('told').some(({ topic }) => topic === 'standby')) return false;
  memory.add({ type: 'told', topic: 'standby', digest: '' });
  return true;
}

export const standBy: Transport = (env, answerHook, input) => {
  let news = false;
  const answer = answerHook(() => {
    const payload = input();
    if (isAlive(holderIn(fileOf(env, payload)))) return undefined;
    claim(fileOf(env, payload), keyOf(payload));
    news = isNews(env, payload);
    return payload;
  });
  writeOut(JSON.stringify(news ? withNotice(answer, NO_SERVER) : answer));
};

export const withNotice = (answer: object, notice: string): object => ({
  ...answer,
  systemMessage: `${notice}\n${textOf(answer, 'systemMessage')}`.trim(),
});

/** `died`: an earlier resident process of this session was killed, since one that ends well removes its file. */
export function residentTakes(env: Env, payload: unknown): { takes: boolean; died: boolean } {
  const [file, own] = [fileOf(env, payload), String(process.pid)];
  const holder = holderIn(file);
  if (holder === own) return { takes: true, died: false };
  claim(file, own);
  process.setMaxListeners(0).on('exit', (code) => code === 0 && holderIn(file) === own && forgetResident(env, payload));
  return { takes: holder !== keyOf(payload), died: isProcess(holder) && !isAlive(holder) };
}
