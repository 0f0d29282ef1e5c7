import { claude } from '../hosts/claude/adapter';
import { claudeSetUp } from '../hosts/claude/set-up';
import { codex } from '../hosts/codex/adapter';
import { codexSetUp } from '../hosts/codex/set-up';
import { copilot } from '../hosts/copilot/adapter';
import { copilotSetUp } from '../hosts/copilot/set-up';
import { cursor } from '../hosts/cursor/adapter';
import { cursorSetUp } from '../hosts/cursor/set-up';
import { gemini } from '../hosts/gemini/adapter';
import { geminiSetUp } from '../hosts/gemini/set-up';
import type { HostAdapter } from '../hosts/host';
import { opencode } from '../hosts/opencode/adapter';
import { opencodeSetUp } from '../hosts/opencode/set-up';
import type { HostSetUp } from '../hosts/set-up';

/** A set-up is behind a function, so that no hook loads it. */
const HOSTS: readonly (readonly [HostAdapter, () => HostSetUp])[] = [
  [claude, () => claudeSetUp],
  [cursor, () => cursorSetUp],
  [codex, () => codexSetUp],
  [copilot, () => copilotSetUp],
  [gemini, () => geminiSetUp],
  [opencode, () => opencodeSetUp],
];

export const adapters: readonly HostAdapter[] = HOSTS.map(([adapter]) => adapter);

export const setUps = (): HostSetUp[] => HOSTS.map(([, setUp]) => setUp());
