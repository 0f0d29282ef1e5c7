import { compact, sum } from '../../../lib/list';
import { count, oneLine } from '../../../lib/text/excerpt';
import { sumTokens, type Tokens } from '../../../system/models/content';
import type { Attempt } from './attempts';
import type { Grader } from './sources';
import { type Arm, isIndicator, type Trial } from './trial';

interface Spread {
  readonly mean: number;
  /** The sample standard deviation. */
  readonly sd: number;
  readonly min: number;
  readonly max: number;
}

export function spreadOf(values: readonly number[]): Spread {
  const mean = sum(values) / values.length;
  const squares = sum(values.map((value) => (value - mean) ** 2));
  const sd = values.length > 1 ? Math.sqrt(squares / (values.length - 1)) : 0;
  return { mean, sd, min: Math.min(...values), max: Math.max(...values) };
}

const choose = (n: number, k: number): number => (k < 0 || k > n ? 0 : k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k);

type Tally = Pick<ArmResult, 'passed' | 'runs'>;

/** Fisher's exact test, one-sided: how often `a` would lead `b` by this much if the two were really alike. */
export function chanceOfLead(a: Tally, b: Tally): number {
  const passed = a.passed + b.passed;
  const asFar = Array.from({ length: a.runs - a.passed + 1 }, (_, more) => a.passed + more);
  return sum(asFar.map((k) => choose(a.runs, k) * choose(b.runs, passed - k))) / choose(a.runs + b.runs, passed);
}

interface ArmResult {
  /** The runs that were graded. */
  readonly runs: number;
  /** Those that passed every grader that counts. */
  readonly passed: number;
  /** Of the runs' weighted scores, from 0 to 1. */
  readonly score: Spread | null;
  readonly graders: readonly { name: string; passed: number; scored: boolean }[];
  /** One for each run that could not be graded. */
  readonly errors: readonly string[];
  readonly tokens: Tokens;
}

type Conclusion = keyof typeof SAYS;

interface CaseResult {
  readonly skill: string;
  readonly name: string;
  readonly model: string;
  readonly with: ArmResult;
  readonly without: ArmResult | undefined;
  readonly conclusion: Conclusion;
  /** How often chance alone would put the skill this far ahead. */
  readonly p?: number;
}

const SIGNIFICANT = 0.05;

function armResult({ case: { graders } }: Trial, attempts: readonly Attempt[]): ArmResult {
  const scored = graders.every(isIndicator) ? graders : graders.filter((grader) => !isIndicator(grader));
  const graded = attempts.filter(({ error }) => error === undefined);
  const weigh = (some: readonly Grader[]): number => sum(some.map(({ weight = 1 }) => weight));
  const scores = graded.map(({ grades }) => weigh(scored.filter((grader) => grades.get(grader)?.pass)) / weigh(scored));
  const tally = (grader: Grader) => {
    const passed = graded.filter(({ grades }) => grades.get(grader)?.pass).length;
    return { name: grader.name, passed, scored: scored.includes(grader) };
  };
  return {
    runs: graded.length,
    passed: scores.filter((score) => score === 1).length,
    score: scores.length > 0 ? spreadOf(scores) : null,
    graders: graders.filter((grader) => graded.some(({ grades }) => grades.has(grader))).map(tally),
    errors: attempts.flatMap(({ error }) => error ?? []),
    tokens: sumTokens(attempts.flatMap(({ transcript }) => transcript?.tokens ?? [])),
  };
}

function conclude(skill: ArmResult, control: ArmResult | undefined): Pick<CaseResult, 'conclusion' | 'p'> {
  if (skill.errors.length > 0 || control?.errors.length) return { conclusion: 'incomplete' };
  if (!control) return { conclusion: skill.passed === skill.runs ? 'fires' : 'misfires' };
  if (control.passed === control.runs) return { conclusion: 'not-needed' };
  if (skill.passed <= control.passed) return { conclusion: skill.passed < control.passed ? 'worse' : 'no-better' };
  const p = chanceOfLead(skill, control);
  return { conclusion: p < SIGNIFICANT ? 'helps' : 'may-help', p };
}

export function caseResult(trial: Trial, attempts: readonly Attempt[]): CaseResult {
  const inArm = (arm: Arm): Attempt[] => attempts.filter((each) => each.trial === trial && each.arm === arm);
  const skill = armResult(trial, inArm('with'));
  const without = trial.arms.length > 1 ? armResult(trial, inArm('without')) : undefined;
  const model = trial.arms[0]?.[1].model ?? '';
  return { skill: trial.skill, name: trial.case.name, model, with: skill, without, ...conclude(skill, without) };
}

const SAYS = {
  incomplete: 'Incomplete.',
  fires: 'The skill is loaded when it should be, and only then.',
  misfires: 'The skill was loaded when it should not be, or not when it should.',
  'not-needed': 'The control did not fail, so the skill is not shown to be needed.',
  helps: 'The skill helps.',
  'may-help': 'The skill is ahead, but chance could explain it. More runs would tell.',
  'no-better': 'The control fails, and the skill does no better.',
  worse: 'It did worse with the skill.',
};

function armLine(label: string, { runs, passed, score, graders, errors, tokens }: ArmResult): string {
  const [mean, sd, min, max] = [score?.mean, score?.sd, score?.min, score?.max].map((value) => value?.toFixed(2));
  const failing = graders.filter((grader) => grader.passed < runs);
  return compact([
    `  ${label.padEnd(8)} ${passed}/${runs} passed`,
    score && `score ${mean} ± ${sd} (${min} to ${max})`,
    `${tokens.input} tokens in, ${tokens.output} out`,
    ...failing.map(({ name, passed }) => `${oneLine(name)} failed ${runs - passed}`),
    errors.length > 0 && `${count(errors.length, 'run')} not graded: ${errors[0]}`,
  ]).join(' · ');
}

export const caseText = (result: CaseResult): string =>
  [
    `${oneLine(result.skill)} / ${oneLine(result.name)}, on ${result.model}: ${SAYS[result.conclusion]}${result.p === undefined ? '' : ` (p = ${result.p.toPrecision(2)})`}`,
    armLine('with', result.with),
    ...(result.without ? [armLine('without', result.without)] : []),
  ].join('\n');
