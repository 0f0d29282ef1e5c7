import type { Repo } from '../../../core/run/code';
import { tryGit } from '../../../system/git/git';
import { decisive, type PatchVerdict, verdictText } from '../../pull-requests/verdicts';
import type { Unit } from '../units';

/** Where each unit's branch stands, from one call to git. */
export function branchTips(repo: Repo): Map<string, { head: string; at: number }> {
  const { out } = tryGit(repo.root, [
    'for-each-ref',
    '--format=%(refname:lstrip=2) %(objectname) %(committerdate:unix)',
    'refs/heads',
  ]);
  const rows = out.split('\n').map((line) => line.split(' '));
  return new Map(rows.map(([name = '', head = '', at]) => [name, { head, at: Number(at) * 1000 }]));
}

export const verdictAt = (verdicts: readonly PatchVerdict[], head: string | undefined): PatchVerdict | undefined =>
  decisive(verdicts.filter(({ on }) => on.head === head));

function nextFor(
  { name, state, report, from, closed }: Unit,
  head: string | undefined,
  verdict: PatchVerdict | undefined,
): string {
  if (closed)
    return report && report.seq > closed.seq ? 'reported after it was closed: read that before you discard it' : '';
  if (state === 'running') return '';
  const stuck = !report?.text || report.status === 'BLOCKED' || report.status === 'NEEDS_CONTEXT';
  if (verdict ? !verdict.pass : stuck) return `\`pawl unit send ${name}\``;
  return verdict || !head || head === from ? `\`pawl unit done ${name}\`` : `\`pawl unit verify ${name}\``;
}

export function unitRow(unit: Unit, head: string | undefined, verdicts: readonly PatchVerdict[]) {
  const { name, state, branch, owner, report } = unit;
  const verdict = verdictAt(verdicts, head);
  return {
    name,
    state,
    status: report?.status,
    branch,
    head,
    owner,
    verdict: verdict && verdictText(verdict),
    next: nextFor(unit, head, verdict),
  };
}
