import { claude } from '../hosts/claude/adapter';
import { cursor } from '../hosts/cursor/adapter';
import type { HostAdapter } from '../hosts/host';

export const adapters: readonly HostAdapter[] = [claude, cursor];
