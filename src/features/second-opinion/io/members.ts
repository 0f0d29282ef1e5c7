import { basename } from 'node:path';
import { type ModelSettings, modelId } from '../../../system/models/model-settings';

export type Member = { readonly name: string; readonly family: string } & (
  | { readonly model: string }
  | { readonly command: string }
);

function memberOf(entry: ModelSettings['panel'][number]): Member {
  if (typeof entry === 'string') {
    const model = modelId(entry);
    return { name: model, model, family: /claude/i.test(model) ? 'claude' : (model.split('-')[0] ?? model) };
  }
  // A variable that is set before the program may hold its key, and the name is printed and recorded.
  const words = entry.command.match(/(?:"[^"]*"|'[^']*'|[^\s"';|&<>()])+/g) ?? [];
  const program = basename((words.find((word) => !/^\w+=/.test(word)) ?? 'command').replace(/["']/g, ''));
  return { name: entry.name ?? program, family: (entry.family ?? program).toLowerCase(), command: entry.command };
}

/** Namesakes are numbered, since agreement is counted by name. */
export const membersOf = (panel: Readonly<ModelSettings['panel']>): Member[] =>
  panel.map(memberOf).map((member, n, all) => {
    const earlier = all.slice(0, n).filter(({ name }) => name === member.name).length;
    return earlier > 0 ? { ...member, name: `${member.name}#${earlier + 1}` } : member;
  });
