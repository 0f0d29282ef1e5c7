import type { Feature } from '../../system/feature';
import type { Risk } from './actions';
import { guard as guardCommand } from './commands/guard';
import { risksIn } from './io/risks';
import { guard } from './reaction';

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
