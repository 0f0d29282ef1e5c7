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

export const adapters: readonly HostAdapter[] = [claude, cursor, codex, copilot, gemini, opencode];

/** Behind a function, so that no hook loads them. */
export const setUps = (): HostSetUp[] => [
  claudeSetUp,
  cursorSetUp,
  codexSetUp,
  copilotSetUp,
  geminiSetUp,
  opencodeSetUp,
];
