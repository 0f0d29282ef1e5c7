import { claude } from './claude/adapter';
import { cursor } from './cursor/adapter';
import type { HostAdapter } from './host';

export const adapters: readonly HostAdapter[] = [claude, cursor];
