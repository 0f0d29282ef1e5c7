import sessionValidators from 'validators:./records@processSessionRecords';
import type { Feature } from '../../system/feature';
import { lineFingerprints, watchedRoute } from './growth';
import { holdEdit } from './reactions/hold-edit';
import { holdStop } from './reactions/hold-stop';
import { briefReviewer, hearReviewer, linkReviewer } from './reactions/review-sensitive';

export const stopCheckFeature: Feature = {
  name: 'stop-check',
  records: { session: { validators: sessionValidators } },
  reactions: [holdEdit, holdStop, briefReviewer, linkReviewer, hearReviewer],
  probes: (facts) => ({ linesBeforeEdit: (file) => (watchedRoute(facts) ? lineFingerprints(facts, file) : undefined) }),
};
