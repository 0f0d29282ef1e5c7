import validators from 'validators:./opinion-schema@opinionSchemas';
import { readReport } from '../../../core/agents/agent-report';
import { validJson } from '../../../system/models/content';
import type { Opinion, Remark } from './opinion-schema';

/** As with a reviewer agent, a pass that lists a critical or important finding is a failure. */
export function structuredOpinion(text: string): Opinion | undefined {
  const opinion = validJson<Opinion>(text, validators.opinion);
  return opinion?.findings.some(({ severity }) => severity !== 'minor') ? { ...opinion, verdict: 'fail' } : opinion;
}

function placed(finding: string): Omit<Remark, 'severity'> {
  const [, path, line, text] =
    finding.match(/^`([^`]+?):(\d+)[\d:-]*`[\s:–—-]*(.*)/) ??
    finding.match(/^(\S+?):(\d+)[\d:-]*[\s:,–—-]*(.*)/) ??
    finding.match(/^`?([^\s`]+\.\w{1,8})()`?:?\s[\s–—-]*(.*)/) ??
    [];
  return { path: path ?? '', line: Number(line ?? 0), text: text ?? finding };
}

/** What a command printed, less whatever it only repeated from its input. */
export function printedOpinion(output: string, input: string): Opinion | undefined {
  // A diff's context and removed lines could pass for a report's own, indented or in a list.
  const repeated = new Set(input.split(/\r?\n/).filter((line) => /^[ -]/.test(line) && /verdict/i.test(line)));
  const own = output
    .replace(input.trim(), '')
    .split(/\r?\n/)
    .filter((line) => !repeated.has(line))
    .join('\n')
    // biome-ignore lint/suspicious/noControlCharactersInRegex: some programs colour their output even in a pipe.
    .replace(/\x1b\[[\d;]*m/g, '');
  const structured = structuredOpinion(own);
  if (structured) return structured;
  const { pass, findings, text } = readReport(own);
  if (pass === undefined) return undefined;
  const prose = text.split('\n').filter((line) => !/VERDICT|\[(critical|important|minor)\]/i.test(line));
  return {
    verdict: pass ? 'pass' : 'fail',
    findings: findings.map(({ severity, text }) => ({ severity, ...placed(text) })),
    summary: prose.join('\n').trim(),
  };
}
