import type { HostProfile } from '../core/run/host';

/** A person's terminal, or an agent that has a shell and no hooks. */
export const noHost: HostProfile = {
  name: 'none',
  can: {
    showExitCodes: false,
    showAgentResults: false,
    showSkillLoads: false,
    ask: false,
    addContext: false,
    holdStop: false,
    echoHold: false,
    rewriteInput: false,
    continueAgents: false,
    nameSession: false,
    speakToUser: false,
  },
  injectsBootstrap: false,
  agentTool: 'Agent',
  agentType: (agent) => `pawl:${agent}`,
  models: { mechanical: 'haiku', code: 'sonnet', judgement: 'sonnet', hardest: 'opus' },
  agentModel: (wanted) => (wanted === 'inherit' ? undefined : wanted),
  agentArguments: (input) => input,
  localise: (text) => text,
};
