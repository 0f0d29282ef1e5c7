import { claudeSetUp } from './claude/set-up';
import { cursorSetUp } from './cursor/set-up';
import type { HostSetUp } from './set-up';

export const setUps: readonly HostSetUp[] = [claudeSetUp, cursorSetUp];
