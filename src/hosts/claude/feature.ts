import validators from 'validators:./records@claudeSessionRecords';
import { deny, reaction } from '../../core/events/reaction';
import { pawlCalls } from '../../core/events/shell-calls';
import { effectOf } from '../../core/rules';
import { activeRun } from '../../core/run/facts';
import type { Feature } from '../../system/feature';
import { textOf } from '../payload';

/** After two minutes the host would move a check to the background, and the agent would spend turns waiting for it. */
const allowTime = reaction('record', ['before-shell'], ({ command }, facts) =>
  pawlCalls(command, facts).some((args) => ['runs', 'edits'].includes(effectOf(facts.registry, args)))
    ? { slow: true }
    : undefined,
);

const UNSEEN = 'Pawl cannot see what a workflow tells its agents';

const refuseWorkflow = reaction('record', ['before-tool'], ({ name, input }, facts) => {
  const run = name === 'Workflow' ? activeRun(facts) : undefined;
  const script = run && (textOf(input, 'script') || facts.read(textOf(input, 'scriptPath')) || '');
  const text = `${script} ${JSON.stringify(input)}`;
  return run && (text.includes(run.id) || /pawl:(reviewer|implementer)/.test(text))
    ? deny(`${UNSEEN}, so their work would not count for the run. Use the Agent tool, as \`pawl next\` says.`)
    : undefined;
});

/** A saved workflow is called by name, so it is known only by the agents that it ran. */
const reportWorkflowAgent = reaction('tell', ['unseen-agent-stop'], ({ agent }, facts) =>
  agent?.type === 'pawl:reviewer' && activeRun(facts)
    ? { notice: `${UNSEEN}, so that review did not count. \`pawl next\` gives the one that will.` }
    : undefined,
);

const explainScheduled = reaction('tell', ['prompt'], ({ text, human }) =>
  !human && /^\s*\/(pawl:)?(approve|waive|grant|off)\b/.test(text)
    ? {
        notice:
          'Pawl recorded nothing: those very words were scheduled. If you typed them, add a word and send them again.',
        context: 'That prompt was scheduled, so it is not the word of the user. Pawl recorded nothing.',
      }
    : undefined,
);

const onlyHere = ({ stage, react }: typeof allowTime): typeof allowTime => ({
  stage,
  react: (event, facts) => (facts.host.name === 'claude' ? react(event, facts) : undefined),
});

export const claudeFeature: Feature = {
  name: 'claude',
  records: { session: { validators, optional: ['scheduled'] } },
  reactions: [allowTime, refuseWorkflow, reportWorkflowAgent, explainScheduled].map(onlyHere),
};
