import each from 'each:./commands/*.ts';
import type { Command } from './command';

export const commands: readonly Command[] = each;
