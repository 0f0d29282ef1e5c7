import { codex } from '../hosts/codex/adapter';
import { copilot } from '../hosts/copilot/adapter';
import { gemini } from '../hosts/gemini/adapter';
import { opencode } from '../hosts/opencode/adapter';
import { claude } from '../hosts/claude/adapter';
import { cursor } from '../hosts/cursor/adapter';
import type { HostAdapter } from '../hosts/host';

export const adapters: readonly HostAdapter[] = [claude, cursor, codex, copilot, gemini, opencode];
