import { randomInt } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { LimitFunction } from 'p-limit';
import { sum } from '../../../lib/list';
import { orElse } from '../../../lib/problem';
import { digest } from '../../../lib/text/digest';
import { redact } from '../../../lib/text/redact';
import { readText, replaceFile } from '../../../system/files';
import type { Api } from '../../../system/models/api';
import { type Env, userFolder } from '../../../system/plugin/folders';
import { runCandidate, type Transcript } from './candidate';
import { blindText, type Grade, judge, LABELS, passesByCode } from './grade';
import type { Grader } from './sources';
import { type Arm, isIndicator, type Setup, type Trial } from './trial';

/** One run of one arm, filled in as the job goes. */
export interface Attempt {
  readonly trial: Trial;
  readonly arm: Arm;
  readonly n: number;
  readonly setup: Setup;
  /** Where its transcript waits until the job is complete. */
  readonly file: string;
  readonly grades: Map<Grader, Grade>;
  transcript: Transcript | undefined;
  error?: string;
}

interface Job {
  readonly api: Api;
  readonly limit: LimitFunction;
  readonly judgeModel: string;
  readonly progress: (line: string) => void;
}

const evalsFolder = (env: Env): string => join(userFolder('state', env), 'evals');

/** Round by round: an interrupted job has both arms of every case, and later rounds find the first one's cache. */
export function attemptsOf(trials: readonly Trial[], env: Env, fresh: boolean): Attempt[] {
  function attempt(trial: Trial, arm: Arm, setup: Setup, n: number): Attempt {
    // Named for all that the candidate is given, so an edited skill or prompt never reuses a run, and a mended grader does.
    const name = digest(JSON.stringify([env.ANTHROPIC_BASE_URL, trial.case.folder, arm, n, setup]));
    const file = join(evalsFolder(env), 'unfinished', `${name}.json`);
    const transcript = fresh ? undefined : orElse(() => JSON.parse(readText(file) ?? ''), undefined);
    return { trial, arm, n, setup, file, grades: new Map(), transcript };
  }
  const all = trials.flatMap((trial) =>
    trial.arms.flatMap(([arm, setup]) => Array.from({ length: trial.runs }, (_, n) => attempt(trial, arm, setup, n))),
  );
  return all.sort((a, b) => a.n - b.n);
}

export function forgetKept(attempts: readonly Attempt[]): void {
  for (const { file } of attempts) rmSync(file, { force: true });
}

/** Writes every transcript and grade, for a person to read, and returns the path. */
export function saveResults(env: Env, cases: readonly object[], attempts: readonly Attempt[]): string {
  const runs = attempts.map(({ trial, arm, n, transcript, grades: given, error }) => {
    const grades = [...given].map(([{ name }, grade]) => ({ name, ...grade }));
    return { skill: trial.skill, case: trial.case.name, arm, run: n + 1, error, grades, ...transcript };
  });
  const file = join(evalsFolder(env), `${new Date().toISOString().replace(/[:.]/g, '-')}.json`);
  const redacted = (_: string, value: unknown) => (typeof value === 'string' ? redact(value) : value);
  replaceFile(file, `${JSON.stringify({ cases, runs }, redacted, 2)}\n`);
  return file;
}

/** Each grader, with the attempts that it applies to. */
const gradings = (trials: readonly Trial[], attempts: readonly Attempt[]): { grader: Grader; own: Attempt[] }[] =>
  trials.flatMap((trial) =>
    trial.case.graders.map((grader) => ({
      grader,
      own: attempts.filter((each) => each.trial === trial && (each.arm === 'with' || !isIndicator(grader))),
    })),
  );

export function judgeCalls(trials: readonly Trial[], attempts: readonly Attempt[]): number {
  const judged = gradings(trials, attempts).filter(({ grader }) => grader.type === 'llm');
  return sum(judged.map(({ own }) => Math.ceil(own.length / LABELS.length)));
}

async function gradeAll(grader: Grader, attempts: readonly Attempt[], job: Job): Promise<void> {
  const waiting: { attempt: Attempt; text: string }[] = [];
  for (const attempt of attempts) {
    const { transcript, setup, trial, grades } = attempt;
    if (!transcript) continue;
    const text = grader.type === 'llm' && blindText(grader, transcript, setup, trial.skill);
    if (text === false) grades.set(grader, { pass: passesByCode(grader, transcript, setup) });
    else if (text === undefined) grades.set(grader, { pass: false, reason: 'There was nothing to judge.' });
    // In a random place, so that the order tells the judge nothing.
    else waiting.splice(randomInt(waiting.length + 1), 0, { attempt, text });
  }
  while (waiting[0]) {
    const [{ trial, setup }, batch] = [waiting[0].attempt, waiting.splice(0, LABELS.length)];
    const question = { prompt: setup.prompt, criteria: grader.criteria ?? '', texts: batch.map(({ text }) => text) };
    const grades = await job.limit(() => judge(job.api, job.judgeModel, question));
    job.progress(`Judged ${trial.case.name}: ${grader.name}`);
    for (const [n, { attempt }] of batch.entries()) {
      if ('error' in grades) attempt.error = grades.error;
      else attempt.grades.set(grader, grades[n] ?? { pass: false });
    }
  }
}

export async function runAttempts(trials: readonly Trial[], attempts: readonly Attempt[], job: Job): Promise<void> {
  const due = attempts.filter(({ transcript }) => !transcript);
  let done = 0;
  await job.limit.map(due, async (attempt) => {
    const result = await runCandidate(job.api, attempt.setup);
    if ('error' in result) attempt.error = result.error;
    else {
      attempt.transcript = result;
      replaceFile(attempt.file, JSON.stringify(result));
    }
    if (++done % Math.ceil(due.length / 10) === 0 || done === due.length) job.progress(`${done}/${due.length} runs`);
  });
  await Promise.all(gradings(trials, attempts).map(({ grader, own }) => gradeAll(grader, own, job)));
}
