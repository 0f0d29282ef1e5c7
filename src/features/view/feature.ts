import type { Feature } from '../../system/feature';
import { view } from './commands/view';
import { deliverComments, type Filed } from './comments';
import { commentsIn } from './io/inbox';

declare module '../../core/run/facts' {
  interface Probes {
    comments: () => readonly Filed[];
  }
}

export const viewFeature: Feature = {
  name: 'view',
  reactions: [deliverComments],
  commands: [view],
  probes: ({ repo }) => ({ comments: () => (repo ? commentsIn(repo) : []) }),
};
