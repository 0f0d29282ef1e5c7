import type { Api } from '../../../system/models/api';
import type { Limit } from '../../../system/models/job';
import type { Env } from '../../../system/plugin/folders';
import { runCandidate, type Transcript } from './candidate';
import { type Grade, gradeByCode, targetText } from './grade';
import { judge, LABELS, shuffled, withoutSkillName, withoutSkillUse } from './judge';
import { keep, keptFile, readKept } from './kept-runs';
import type { Grader } from './read-case';
import { type Arm, isIndicator, type Setup, type Trial } from './trial';

/** One run of one arm, filled in as the job goes. */
export interface Attempt {
  readonly trial: Trial;
  readonly arm: Arm;
  readonly n: number;
  readonly setup: Setup;
  readonly file: string;
  readonly grades: Map<Grader, Grade>;
  transcript: Transcript | undefined;
  error?: string;
}

export interface Job {
  readonly api: Api;
  readonly limit: Limit;
  readonly judgeModel: string;
  readonly progress: (line: string) => void;
}

/** Round by round: an interrupted job has both arms of every case, and later rounds find the first one's cache. */
export const attemptsOf = (trials: readonly Trial[], env: Env, fresh: boolean): Attempt[] =>
  trials
    .flatMap((trial) =>
      trial.arms.flatMap(([arm, setup]) =>
        Array.from({ length: trial.runs }, (_, n): Attempt => {
          const file = keptFile(env, [trial.case.folder, arm, n, setup]);
          return { trial, arm, n, setup, file, grades: new Map(), transcript: fresh ? undefined : readKept(file) };
        }),
      ),
    )
    .sort((a, b) => a.n - b.n);

const applies = (grader: Grader, arm: Arm): boolean => arm === 'with' || !isIndicator(grader);

export function judgeCalls({ case: { graders }, arms, runs }: Trial): number {
  const calls = (grader: Grader): number =>
    Math.ceil((arms.filter(([arm]) => applies(grader, arm)).length * runs) / LABELS.length);
  return graders.reduce((sum, grader) => sum + (grader.type === 'llm' ? calls(grader) : 0), 0);
}

async function gradeAll(trial: Trial, grader: Grader, attempts: readonly Attempt[], job: Job): Promise<void> {
  const waiting: { attempt: Attempt; text: string }[] = [];
  for (const attempt of shuffled(attempts)) {
    const { transcript, setup, arm, grades } = attempt;
    if (!transcript || !applies(grader, arm)) continue;
    const byCode = gradeByCode(grader, transcript, setup);
    const text = byCode ? undefined : targetText(withoutSkillUse(transcript), setup, grader.focus);
    if (text === undefined) grades.set(grader, byCode ?? { pass: false, reason: 'There was nothing to judge.' });
    else waiting.push({ attempt, text: withoutSkillName(text, trial.skill) });
  }
  while (waiting.length > 0) {
    const batch = waiting.splice(0, LABELS.length);
    const question = {
      prompt: batch[0]?.attempt.setup.prompt ?? '',
      criteria: grader.criteria ?? '',
      texts: batch.map(({ text }) => text),
    };
    const grades = await job.limit(() => judge(job.api, job.judgeModel, question));
    if (!job.api.stopped()) job.progress(`Judged ${trial.case.name}: ${grader.name}`);
    batch.forEach(({ attempt }, n) => {
      if ('error' in grades) attempt.error = grades.error;
      else attempt.grades.set(grader, grades[n] ?? { pass: false });
    });
  }
}

export async function runTrials(trials: readonly Trial[], attempts: readonly Attempt[], job: Job): Promise<void> {
  const due = attempts.filter(({ transcript }) => !transcript);
  const tellEvery = Math.ceil(due.length / 10);
  let done = 0;
  async function run(attempt: Attempt): Promise<void> {
    const result = await runCandidate(job.api, attempt.setup);
    if ('error' in result) attempt.error = result.error;
    else {
      attempt.transcript = result;
      keep(attempt.file, result);
    }
    done++;
    if (!job.api.stopped() && (done % tellEvery === 0 || done === due.length))
      job.progress(`${done}/${due.length} runs`);
  }
  await Promise.all(due.map((attempt) => job.limit(() => run(attempt))));
  await Promise.all(
    trials.flatMap((trial) => {
      const own = attempts.filter((attempt) => attempt.trial === trial);
      return trial.case.graders.map((grader) => gradeAll(trial, grader, own, job));
    }),
  );
}
