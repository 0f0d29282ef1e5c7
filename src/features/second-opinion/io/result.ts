import { count, fewOf, oneLine } from '../../../lib/text/excerpt';
import { type Tokens, tokensText } from '../../../system/models/tokens';
import type { Heard } from './ask-panel';
import { type Merged, mergeFindings } from './merge';
import type { Locate } from './places';

export interface PanelResult {
  /** One failure fails it. A pass needs every member's. */
  readonly verdict: 'pass' | 'fail' | 'incomplete';
  readonly subject: string;
  readonly members: readonly Omit<Heard, 'findings'>[];
  readonly findings: readonly Merged[];
  readonly oneFamily: boolean;
  readonly parts: number;
  /** Changed files that were not sent, because git ignores them. */
  readonly withheld: readonly string[];
  readonly tokens: Tokens;
}

export function panelResult(
  heard: readonly Heard[],
  locate: Locate,
  rest: Pick<PanelResult, 'subject' | 'parts' | 'withheld' | 'tokens'>,
): PanelResult {
  const verdicts = heard.map(({ verdict }) => verdict);
  const answered = heard.filter(({ verdict }) => verdict !== 'none');
  return {
    verdict: verdicts.includes('fail') ? 'fail' : verdicts.includes('none') ? 'incomplete' : 'pass',
    members: heard.map(({ findings, summary, ...member }) => ({ ...member, summary: oneLine(summary, 2000) })),
    findings: mergeFindings(heard, locate),
    oneFamily: new Set(answered.map(({ family }) => family)).size === 1,
    ...rest,
  };
}

export function findingText({ path, line, misplaced, text, also }: Merged): string {
  const place = `${path}${path && line ? `:${line}` : ''}${misplaced ? ` (${misplaced})` : ''}`;
  return [place, text, ...also.map((words) => `Also: ${words}`)].filter(Boolean).join(' ');
}

export const withheldText = (withheld: readonly string[]): string[] =>
  withheld.length > 0 ? [`Not sent and not reviewed, because git ignores them: ${fewOf(withheld, 10)}.`] : [];

export function resultText(result: PanelResult): string {
  const { verdict, subject, members, findings, oneFamily, withheld, tokens } = result;
  const answered = members.filter((member) => member.verdict !== 'none');
  const passed = members.filter((member) => member.verdict === 'pass').length;
  const split = verdict === 'fail' && passed > 0 ? ' The panel disagrees, and one failure is enough.' : '';
  return [
    `Review of ${subject}: ${verdict}. ${passed} of ${count(members.length, 'member')} passed it.${split}`,
    ...members.map(({ name, verdict, summary, error }) =>
      [`${name}: ${verdict === 'none' ? 'no verdict' : verdict}.`, summary, error].filter(Boolean).join(' '),
    ),
    ...findings.map(
      (finding) =>
        `- [${finding.severity}] ${findingText(finding)} (${finding.by.length} of ${answered.length}: ${finding.by.join(', ')})`,
    ),
    ...withheldText(withheld),
    ...(oneFamily ? [`The panel was all one family (${answered[0]?.family}), so it may share blind spots.`] : []),
    ...(tokens.input > 0 ? [`Used ${tokensText(tokens)}.`] : []),
  ].join('\n');
}
