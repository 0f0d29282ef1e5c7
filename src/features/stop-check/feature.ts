import sessionValidators from 'validators:./records@processSessionRecords';
import type { Feature } from '../../system/feature';
import { holdEdit } from './reactions/hold-edit';
import { holdStop } from './reactions/hold-stop';
import { briefReviewer, hearReviewer, linkReviewer } from './reactions/review-sensitive';
import { markAfterGit, markAtPrompt, trackCommand, trackEdit } from './reactions/track-changes';

export const stopCheckFeature: Feature = {
  name: 'stop-check',
  records: { session: { validators: sessionValidators } },
  reactions: [
    holdEdit,
    holdStop,
    briefReviewer,
    linkReviewer,
    hearReviewer,
    markAtPrompt,
    trackEdit,
    trackCommand,
    markAfterGit,
  ],
};
