import type { HookEvent } from '../../core/events/event';
import { clip } from '../../lib/text/excerpt';
import type { SessionMemory } from '../session-memory';
import type { CursorEvent } from './events';
import { LAUNCHER } from './wording';

/** Cursor drops context of over 10,000 characters whole. */
const MAX_CONTEXT_CHARS = 9900;

const CARRIERS: readonly CursorEvent[] = ['sessionStart', 'beforeSubmitPrompt', 'postToolUse', 'postToolUseFailure'];

/** Cursor has no event after a compaction, and `sessionStart` may come late or never. */
export function missedStart(name: CursorEvent, top: SessionMemory): HookEvent[] {
  if (name === 'sessionStart' || !CARRIERS.includes(name)) return [];
  const openedAt = top.lastAt('opened');
  if (top.lastAt('compacting') > openedAt) return [{ kind: 'session-start', source: 'compact' }];
  if (openedAt >= 0 || name !== 'beforeSubmitPrompt') return [];
  top.add({ type: 'outran', pending: true });
  return [{ kind: 'session-start', source: 'startup' }];
}

/** Whether a quick first prompt has already done the work of this `sessionStart`. */
export function wasOutrun(top: SessionMemory): boolean {
  const pending = top.all('outran').at(-1)?.pending ?? false;
  if (pending) top.add({ type: 'outran', pending: false });
  return pending;
}

/** What the model is told now. What an event cannot carry waits for the next one that can. */
export function contextFor(name: CursorEvent, own: SessionMemory, opening: boolean, context = ''): object {
  if (own.all('switched').at(-1)?.off) return {};
  const owed = own.all('owed').at(-1)?.text ?? '';
  const path = opening && !context.includes(LAUNCHER) ? `Run \`pawl\` as \`${LAUNCHER}\`.` : '';
  const text = clip([...new Set([path, owed, context])].filter(Boolean).join('\n'), MAX_CONTEXT_CHARS);
  if (!CARRIERS.includes(name)) {
    if (context) own.add({ type: 'owed', text });
    return {};
  }
  if (owed) own.add({ type: 'owed', text: '' });
  return text ? { additional_context: text } : {};
}
