import { claudeSetUp } from '../hosts/claude/set-up';
import { cursorSetUp } from '../hosts/cursor/set-up';
import type { HostSetUp } from '../hosts/set-up';

export const setUps: readonly HostSetUp[] = [claudeSetUp, cursorSetUp];
