import type { HostProfile } from '../core/run/facts';

/** A person's terminal, or an agent that has a shell and no hooks. */
export const noHost: HostProfile = {
  name: 'none',
  observesAgents: false,
  observesChecks: false,
  observesSkills: false,
  injectsBootstrap: false,
  agentTool: 'Agent',
  agentType: (agent) => `pawl:${agent}`,
  models: { mechanical: 'haiku', code: 'sonnet', judgement: 'sonnet', hardest: 'opus' },
  localise: (text) => text,
};
