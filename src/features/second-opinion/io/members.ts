import { basename } from 'node:path';
import { orElse } from '../../../lib/problem/errors';
import { succeeds } from '../../../system/files';
import { requireKey } from '../../../system/models/connection';
import { type ModelSettings, modelId } from '../../../system/models/model-settings';
import type { Workspace } from '../../../system/workspace/workspace';
import { type Agent, agentFor, modelFor } from '../../drive/io/agents';

type Panel = Readonly<ModelSettings['panel']>;

export type Member = { readonly name: string; readonly family: string } & (
  | { readonly model: string }
  | { readonly runs: Agent['runs']; readonly asks?: string | undefined }
);

function agentMember(agent: Agent, workspace: Workspace): Member {
  // The user's choice of model is for the program that they chose it for.
  const isChosen = agent.name === orElse(() => agentFor('reviewer', workspace).name, '');
  return { ...agent, family: agent.name, asks: isChosen ? modelFor(agent, 'judgement', workspace) : undefined };
}

function memberOf(entry: Panel[number], workspace: Workspace): Member {
  if (typeof entry === 'string') {
    if (workspace.place.programs?.().has(entry)) return agentMember(agentFor('reviewer', workspace, entry), workspace);
    const model = modelId(entry);
    return { name: model, model, family: /claude/i.test(model) ? 'claude' : (model.split('-')[0] ?? model) };
  }
  // A variable that is set before the program may hold its key, and the name is printed and recorded.
  const words = entry.command.match(/(?:"[^"]*"|'[^']*'|[^\s"';|&<>()])+/g) ?? [];
  const program = basename((words.find((word) => !/^\w+=/.test(word)) ?? 'command').replace(/["']/g, ''));
  return { name: entry.name ?? program, family: (entry.family ?? program).toLowerCase(), runs: entry.command };
}

/** Namesakes are numbered, since agreement is counted by name. */
export const membersOf = (panel: Panel, workspace: Workspace): Member[] =>
  panel
    .map((entry) => memberOf(entry, workspace))
    .map((member, n, all) => {
      const earlier = all.slice(0, n).filter(({ name }) => name === member.name).length;
      return earlier > 0 ? { ...member, name: `${member.name}#${earlier + 1}` } : member;
    });

/** With no panel set, the reviewer's program is asked if the user named one, or if there is no API key. */
export function defaultMembers(panel: Panel, workspace: Workspace): Member[] {
  const { agents, review } = workspace.facts().settings();
  const noKey = !succeeds(() => requireKey(workspace.place.env));
  const chosen = (): Agent => agentFor('reviewer', workspace);
  const agent = review?.panel ? undefined : agents?.reviewer ? chosen() : noKey && orElse(chosen, undefined);
  return agent ? [agentMember(agent, workspace)] : membersOf(panel, workspace);
}
