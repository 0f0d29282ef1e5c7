import type { HookEvent } from './event';

/** A slash command that a person typed, with or without the plugin's prefix. */
export function typedCommand(event: HookEvent): { name: string; rest: string } | undefined {
  const match =
    event.kind === 'prompt' && event.human
      ? event.text.slice(0, 4000).match(/^\s*\/(?:pawl:)?([\w-]+)(?:\s+([\s\S]*))?$/)
      : null;
  return match?.[1] ? { name: match[1], rest: match[2]?.trim() ?? '' } : undefined;
}
