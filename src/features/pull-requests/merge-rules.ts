import { findingText } from '../../core/agents/rounds';
import { entriesOf, type Run } from '../../core/run/fold';
import { compact } from '../../lib/list';
import { asData } from '../../lib/text/excerpt';
import { matchesAny } from '../../lib/text/paths';
import { approvedPermissions } from '../unattended/contract';
import { coordinates, haltReason } from './coordination';
import type { Pull } from './io/pull';
import type { Patch } from './io/verifier';
import { readinessOf } from './readiness';
import { decisive, loosenedBy, type PatchVerdict, patchVerdicts, pullsSeen } from './verdicts';

/** A target lists pull requests by number, address or branch. A glob of branches covers those not yet opened. */
function covers(target: string, { number, url, headRefName, isCrossRepository }: Pull): boolean {
  return target.split(/[\s,"'`]+/).some((word) => {
    if (/^#?\d+$/.test(word)) return Number(word.replace('#', '')) === number;
    // Anyone can give a branch of their fork any name.
    const byBranch =
      !isCrossRepository && (word === headRefName || (word.includes('*') && matchesAny([word])(headRefName)));
    return word === '*' || word === url || byBranch;
  });
}

/** How the user permitted an action on this pull request. With `after`, only a grant made later than that record counts. */
export function permission(run: Run, action: string, pull: Pull, after?: number): 'grant' | 'contract' | undefined {
  const applies = (given: { action: string; target: string }): boolean =>
    given.action.toLowerCase() === action && covers(given.target, pull);
  if (entriesOf(run, 'granted').some((grant) => grant.seq > (after ?? -1) && applies(grant))) return 'grant';
  return after === undefined && approvedPermissions(run).some(applies) ? 'contract' : undefined;
}

/**
 * The verdict on an identical patch, or on this very head. A head that was moved to another base may bring along
 * commits that its verifier never saw, unless those have landed.
 */
export function verdictFor(run: Run, patch: Patch): PatchVerdict | undefined {
  const landed = new Set(pullsSeen(run).flatMap(({ state, head }) => (state === 'merged' ? [head] : [])));
  return decisive(
    patchVerdicts(run).filter(
      ({ on }) => on.patch === patch.id || (on.head === patch.head && (on.fork === patch.fork || landed.has(on.fork))),
    ),
  );
}

export const findingsData = ({ answer }: PatchVerdict): string =>
  asData(answer.findings.map(findingText).join('\n') || answer.text, 3000);

function limitGap(run: Run, pull: Pull, verdict: PatchVerdict): string | false {
  const [{ number }, limits] = [pull, loosenedBy(verdict)];
  const signed =
    permission(run, 'loosen', pull) || entriesOf(run, 'limit-signed').some(({ patch }) => patch === verdict.on.patch);
  const signer = coordinates(run)
    ? `\`pawl pr sign-off ${number} "WHY"\``
    : `ask the user to type \`/pawl:grant loosen ${number}\``;
  const gap = verdict.answer.proof
    ? !signed && `That needs a second sign-off: ${signer}.`
    : `The verifier gave no proof that this is justified. Put the limit back, or \`pawl pr verify ${number}\` again.`;
  return limits.length > 0 && gap && `It loosens a pinned limit. ${gap}\n${asData(limits.join('\n'), 1500)}`;
}

function verdictGap(run: Run, pull: Pull, verdict: PatchVerdict | undefined): string | false {
  const verify = `\`pawl pr verify ${pull.number}\``;
  if (verdict?.pass) return limitGap(run, pull, verdict);
  if (verdict) return `Its verifier failed this patch. Fix it, push, then ${verify}.\n${findingsData(verdict)}`;
  return patchVerdicts(run).some(({ on }) => on.subject === `#${pull.number}`)
    ? `The patch has changed since its verdict. Run ${verify}.`
    : `Nobody but its author has passed it, and CI is no verdict. Run ${verify}.`;
}

/** All that stands between a pull request and its merge. Each line names the way on. */
export function mergeGaps(run: Run, pull: Pull, verdict?: PatchVerdict): { missing: string[]; onlyTheGrant: boolean } {
  const { state, blockers } = readinessOf(pull);
  const ask = `Ask the user to type \`/pawl:grant merge ${pull.number}\`.`;
  // The author could have typed a reported verdict, so the user has to answer for it.
  const reported = verdict?.pass && verdict.source === 'reported' ? verdict.answer.seq : undefined;
  const ungranted =
    reported === undefined
      ? `The user has not granted this merge. ${ask}`
      : `The pass is reported, not observed, so it needs a grant given after it. Say so. ${ask}`;
  const others = compact([
    haltReason(run) && 'The run is halted. `pawl unit go` lifts that.',
    verdictGap(run, pull, verdict),
    state !== 'ready' && `It is not ready: ${blockers.join('; ')}. \`pawl pr ${pull.number}\` has the details.`,
  ]);
  if (permission(run, 'merge', pull, reported)) return { missing: others, onlyTheGrant: false };
  return { missing: [ungranted, ...others], onlyTheGrant: others.length === 0 };
}
