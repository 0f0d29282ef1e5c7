import { count, oneLine } from '../../../lib/text/excerpt';
import type { ArmResult, CaseResult, Conclusion } from './score';

const SAYS: Record<Conclusion, string> = {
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
  return [
    `  ${label.padEnd(8)} ${passed}/${runs} passed`,
    score && `score ${mean} ± ${sd} (${min} to ${max})`,
    `${tokens.input} tokens in, ${tokens.output} out`,
    ...failing.map(({ name, passed }) => `${oneLine(name)} failed ${runs - passed}`),
    errors.length > 0 && `${count(errors.length, 'run')} not graded: ${errors[0]}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

export const caseText = (result: CaseResult): string =>
  [
    `${oneLine(result.skill)} / ${oneLine(result.name)}, on ${result.model}: ${SAYS[result.conclusion]}${result.p === undefined ? '' : ` (p = ${result.p.toPrecision(2)})`}`,
    armLine('with', result.with),
    ...(result.without ? [armLine('without', result.without)] : []),
  ].join('\n');
