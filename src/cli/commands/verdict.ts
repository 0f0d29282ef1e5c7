import { adapters } from '../../hosts/host';
import { Refusal, UsageError } from '../../problem/errors';
import { readReport } from '../../review/agent-report';
import type { Command } from '../command';
import { requireStep, stepOutcome } from '../run-access';

export const verdict: Command = {
  name: 'verdict',
  usage: 'pass|fail [FINDING…]',
  summary: "Record a reviewer's verdict where the host cannot show it. It is marked reported, not observed.",
  run({ args: [word = '', ...findings], workspace }) {
    const lines = findings.map((finding) => finding.trim().replace(/^(?!-)/, '- '));
    const { pass, ...report } = readReport([...lines, `VERDICT: ${word}`].join('\n'));
    if (pass === undefined)
      throw new UsageError('Give the verdict, then any findings: `pawl verdict fail "[important] src/a.ts:3 text"`.');
    const { run, step, need, facts } = requireStep(workspace);
    if (facts.host.observesAgents || adapters.some(({ name, observesAgents }) => name === run.host && observesAgents)) {
      throw new Refusal(
        "This host shows a reviewer's own result, so a reported verdict is refused. `pawl next` gives the dispatch.",
      );
    }
    if (!need.review) throw new Refusal(`No review is due. ${need.missing[0]}`);
    const { tree, head } = facts.snapshot();
    const { findings: read, text } = report;
    workspace.record([
      {
        type: 'verdict',
        step: step.key,
        review: need.review,
        pass,
        findings: read,
        text,
        source: 'reported',
        by: facts.host.name,
        tree,
        head,
      },
    ]);
    return stepOutcome(workspace);
  },
};
