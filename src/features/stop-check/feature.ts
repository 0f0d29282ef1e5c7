import sessionValidators from 'validators:./records@processSessionRecords';
import type { Feature } from '../../system/feature';
import { isWatched, lineFingerprints } from './growth';
import { briefReviewer } from './reactions/brief-reviewer';
import { holdEdit } from './reactions/hold-edit';
import { holdStop, noteOtherTool } from './reactions/hold-stop';

export const stopCheckFeature: Feature = {
  name: 'stop-check',
  records: { session: { validators: sessionValidators, upgrade: ({ type }) => (type === 'routed' ? [] : undefined) } },
  reactions: [holdEdit, holdStop, noteOtherTool, briefReviewer],
  probes: (facts) => ({ linesBeforeEdit: (file) => (isWatched(facts) ? lineFingerprints(facts, file) : undefined) }),
};
