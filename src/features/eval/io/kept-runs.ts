import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { orElse } from '../../../lib/problem/errors';
import { digest } from '../../../lib/text/digest';
import { redact } from '../../../lib/text/redact';
import { readText, replaceFile } from '../../../system/files';
import { type Env, userFolder } from '../../../system/plugin/folders';
import type { Transcript } from './candidate';

const folder = (env: Env): string => join(userFolder('state', env), 'evals');

/**
 * Where a finished run waits until its job is complete. The name covers all that the candidate was given, so an edited
 * skill or prompt never reuses a run, and a mended grader does.
 */
export const keptFile = (env: Env, identity: unknown): string =>
  join(folder(env), 'unfinished', `${digest(JSON.stringify([env.ANTHROPIC_BASE_URL, identity]))}.json`);

/** A run that is absent or damaged is made again. */
export const readKept = (file: string): Transcript | undefined =>
  orElse(() => JSON.parse(readText(file) ?? ''), undefined);

export const keep = (file: string, transcript: Transcript): void => replaceFile(file, JSON.stringify(transcript));

export const forget = (file: string): void => rmSync(file, { force: true });

/** Every transcript and grade, for a person to read. */
export function saveResults(env: Env, results: object): string {
  const file = join(folder(env), `${new Date().toISOString().replace(/[:.]/g, '-')}.json`);
  const redacted = (_: string, value: unknown) => (typeof value === 'string' ? redact(value) : value);
  replaceFile(file, `${JSON.stringify(results, redacted, 2)}\n`);
  return file;
}
