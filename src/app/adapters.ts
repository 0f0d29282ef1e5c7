import { claude } from '../hosts/claude/adapter';
import { codex } from '../hosts/codex/adapter';
import { copilot } from '../hosts/copilot/adapter';
import { cursor } from '../hosts/cursor/adapter';
import { gemini } from '../hosts/gemini/adapter';
import type { HostAdapter } from '../hosts/host';
import { opencode } from '../hosts/opencode/adapter';

export const adapters: readonly HostAdapter[] = [claude, cursor, codex, copilot, gemini, opencode];
