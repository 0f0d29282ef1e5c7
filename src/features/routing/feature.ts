import type { Feature } from '../../system/feature';
import { route } from './commands/route';
import { bootstrap } from './reactions/bootstrap';
import { checkCitations, injectPrinciples, recordShown } from './reactions/principles';
import { offerContract, routePrompt, typedSkill } from './reactions/route-prompt';

export const routingFeature: Feature = {
  name: 'routing',
  reactions: [bootstrap, injectPrinciples, recordShown, checkCitations, routePrompt, offerContract, typedSkill],
  commands: [route],
};
