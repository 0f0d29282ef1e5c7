import { labelled, ownLines, readReport } from '../../core/agents/agent-report';
import type { RunEntry } from '../../core/ledger/schema';
import { clip } from '../../lib/text/excerpt';

type Answer = Omit<RunEntry<'verifier-reported'>, 'type' | 'path' | 'seq' | 'at'>;

/** The last message of a verifier or an owner. */
export function readAgentAnswer(message: string): Answer {
  const { noRed, ...report } = readReport(message);
  const lines = ownLines(message.slice(-100_000));
  const said = (label: string): string | undefined =>
    labelled(lines, label).findLast(
      (value) => !/^\W{0,3}(none|no|nothing|n\/a|not (needed|applicable))?\W{0,3}$|^(none|n\/a)\b/i.test(value),
    );
  const checked = said('CHECKED')
    ?.match(/^(live|tests|types)\b/i)?.[1]
    ?.toLowerCase();
  const [loosens, proof] = [said('LOOSENS'), said('PROOF')];
  return {
    ...report,
    ...(checked && { checked }),
    ...(loosens && { loosens: clip(loosens, 400) }),
    ...(proof && { proof: clip(proof, 600) }),
  };
}
