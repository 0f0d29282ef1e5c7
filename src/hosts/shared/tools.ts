import { resolve } from 'node:path';
import type { HookEvent } from '../../core/events/event';
import { powerShellAsPosix } from '../../lib/shell/powershell';
import { textOf } from '../payload';
import { withoutLauncher } from './launcher';

/** A host's names for the tools that Pawl watches. */
export type Tools = Readonly<Record<'shell' | 'edit' | 'research' | 'skill' | 'question' | 'agent', readonly string[]>>;

export interface ToolCall {
  readonly name: string;
  readonly input: unknown;
  readonly cwd: string;
  /** Present once the tool has run. */
  readonly result?: { readonly output: string; readonly exit?: number } | undefined;
  readonly powerShell?: boolean;
}

const PATCH_TARGET = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$/gm;

/** An edit names one file, or is a patch that may touch several. */
function editedPaths(input: unknown): string[] {
  const path = ['file_path', 'filePath', 'path'].map((key) => textOf(input, key)).find(Boolean);
  const patch = typeof input === 'string' ? input : Object.values(input ?? {}).join('\n');
  return path ? [path] : [...patch.matchAll(PATCH_TARGET)].map(([, target = '']) => target);
}

/** What a call of any tool but the agent tool means. */
export function toolEvents(tools: Tools, { name, input, cwd, result, powerShell }: ToolCall): HookEvent[] {
  if (tools.shell.includes(name)) {
    const command = withoutLauncher(textOf(input, 'command'));
    const line = powerShell ? ({ command: powerShellAsPosix(command), dialect: 'powershell' } as const) : { command };
    return [result ? { kind: 'after-shell', ...line, ...result } : { kind: 'before-shell', ...line }];
  }
  if (tools.edit.includes(name))
    return editedPaths(input).map((path) => ({
      kind: result ? 'after-edit' : 'before-edit',
      path: resolve(cwd, path),
    }));
  if (tools.research.includes(name)) return result ? [{ kind: 'after-research' }] : [];
  if (tools.skill.includes(name))
    return result ? [{ kind: 'skill', name: textOf(input, 'skill') || textOf(input, 'name') }] : [];
  if (result) return [];
  return [tools.question.includes(name) ? { kind: 'before-question' } : { kind: 'before-tool', name, input }];
}

/** The patterns by which a host calls a hook only for the tools that matter. `others` matches MCP servers' tools. */
export const toolMatchers = ({ shell, edit, research, skill, question, agent }: Tools, others: string) => ({
  before: `^(${[...shell, ...edit, ...question, ...agent, others].join('|')})$`,
  after: `^(${[...shell, ...edit, ...research, ...skill, ...agent].join('|')})$`,
});
