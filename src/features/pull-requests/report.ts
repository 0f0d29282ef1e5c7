import { type Describers, group, type Section, short } from '../../core/report/group';
import type { Run } from '../../core/run/fold';
import { loosenedBy, patchVerdicts, pullsSeen, verdictOnSeen, verdictText } from './verdicts';

export const describe: Describers = {
  'pr-seen': ({ pr, blockers, url, head, state }) => [
    `Saw #${pr}`,
    blockers.join('; '),
    `${url} at ${short(head)}`,
    state,
  ],
  'limit-signed': ({ pr, why, patch }) => [
    `Signed off a looser limit in #${pr}`,
    why,
    `patch ${short(patch)}`,
    'signed',
  ],
  'pr-merged': ({ pr, verifier, commit }) => [
    `Merged #${pr}`,
    `Passed by ${verifier}`,
    `commit ${short(commit)}`,
    'merged',
  ],
};

export function sections(run: Run, most: number): Section[] {
  const loosening = patchVerdicts(run).filter((verdict) => verdict.pass && loosenedBy(verdict).length > 0);
  const limits = group('Looser limit', loosening, most, (verdict) => [
    `${verdict.on.subject}: ${loosenedBy(verdict).join(', ')}`,
    `proof: ${verdict.answer.proof ?? 'none'}`,
  ]);
  const pulls = group('Pull requests, as last seen', pullsSeen(run), most, (seen) => {
    const [{ pr, state, head, blockers, url }, verdict] = [seen, verdictOnSeen(run, seen)];
    return [`#${pr} ${state} at ${short(head)}`, ...blockers, verdict ? verdictText(verdict) : '', url];
  });
  return [{ ...limits, attention: true }, pulls];
}
