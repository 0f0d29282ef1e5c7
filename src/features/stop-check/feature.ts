import sessionValidators from 'validators:./records@processSessionRecords';
import type { Feature } from '../../system/feature';
import { holdEdit, isWatched, lineFingerprints } from './growth';
import { holdStop, noteOtherTool } from './hold-stop';
import { briefReviewer } from './missing-review';

export const stopCheckFeature: Feature = {
  name: 'stop-check',
  records: { session: { validators: sessionValidators, upgrade: ({ type }) => (type === 'routed' ? [] : undefined) } },
  reactions: [holdEdit, holdStop, noteOtherTool, briefReviewer],
  probes: (facts) => ({ linesBeforeEdit: (file) => (isWatched(facts) ? lineFingerprints(facts, file) : undefined) }),
};
