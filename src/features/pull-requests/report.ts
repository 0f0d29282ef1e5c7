import { type Describers, short } from '../../core/report/group';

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
