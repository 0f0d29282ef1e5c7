import { claudeSetUp } from '../hosts/claude/set-up';
import { codexSetUp } from '../hosts/codex/set-up';
import { copilotSetUp } from '../hosts/copilot/set-up';
import { cursorSetUp } from '../hosts/cursor/set-up';
import { geminiSetUp } from '../hosts/gemini/set-up';
import { opencodeSetUp } from '../hosts/opencode/set-up';
import type { HostSetUp } from '../hosts/set-up';

export const setUps: readonly HostSetUp[] = [
  claudeSetUp,
  cursorSetUp,
  codexSetUp,
  copilotSetUp,
  geminiSetUp,
  opencodeSetUp,
];
