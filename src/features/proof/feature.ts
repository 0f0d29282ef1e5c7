import validators from 'validators:./records@proofRecords';
import { activeRun } from '../../core/run/facts';
import { firstOpenStep, hasGate } from '../../core/run/steps';
import { fewOf } from '../../lib/text/excerpt';
import type { Feature } from '../../system/feature';
import { examined, proof, proofRecord, standsForRed, testCommands } from './gates';
import { examine } from './io/examine';
import { probes } from './io/probes';
import { caveats, describe, failuresSeen, sections, verdictText } from './report';
import { baseOf, recordedVerdict } from './subject';

declare module '../../core/ledger/parts' {
  interface Gates {
    examined: true;
    proof: true;
  }
}

export const proofFeature: Feature = {
  name: 'proof',
  records: { run: { validators } },
  gates: [examined, proof],
  probes: (facts) => ({ ...probes(facts), failuresSeen }),
  caveats,
  describe,
  report: sections,
  standsForRed,
  async afterChecks(workspace) {
    const facts = workspace.facts();
    const run = activeRun(facts);
    const step = run && firstOpenStep(run);
    const context = run && step && { run, step, facts };
    const nothing = { lines: [], ok: true };
    if (!context || testCommands(context).length === 0) return nothing;
    // Before the fix there is no change to take out.
    if (!hasGate(step, 'green') && !(hasGate(step, 'red') && facts.probe.edits(baseOf(context)).code[0]))
      return nothing;
    const recorded = recordedVerdict(context);
    if (recorded && recorded.outcome !== 'not-held') return { lines: [], ok: true };
    const verdict = await examine(context, facts);
    workspace.record([proofRecord(context, verdict)]);
    const isQuiet = verdict.outcome === 'unneeded' && !verdict.why;
    return {
      lines: [
        ...(isQuiet ? [] : [verdictText(verdict)]),
        ...(verdict.bent[0] ? [`The user will be told of changed tests: ${fewOf(verdict.bent, 5)}.`] : []),
      ],
      ok: verdict.outcome !== 'not-held',
    };
  },
};
