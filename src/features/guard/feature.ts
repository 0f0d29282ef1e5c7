import type { Feature } from '../../system/feature';
import { guard as guardCommand } from './commands/guard';
import { risksIn } from './io/disk';
import { guard } from './reaction';
import type { Risk } from './risk';

declare module '../../core/run/facts' {
  interface Probes {
    risksIn: (line: string) => Risk[];
  }
}

export const guardFeature: Feature = {
  name: 'guard',
  reactions: [guard],
  commands: [guardCommand],
  probes: (facts) => ({ risksIn: (line) => risksIn(line, facts) }),
};
