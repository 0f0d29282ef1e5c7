import type { Reaction } from '../core/events/reaction';
import { afterCheck, beforeCheck, checkBegan, maskedCheck } from '../features/checks/observe-checks';
import { answeredWord, askTheUser, typedWord } from '../features/consent/user-word';
import { guard } from '../features/guard/reaction';
import { lintOnSave } from '../features/plans/reactions/lint-on-save';
import { lintHostPlan, offerHostPlan } from '../features/plans/reactions/plan-mode';
import { noPushToTrunk, verifiedMerge } from '../features/pull-requests/reactions';
import { beforeAgent } from '../features/reviews/reactions/admit-agents';
import { afterAgent, agentStop, lateFailure } from '../features/reviews/reactions/observe-agents';
import { readOnlyReviewer } from '../features/reviews/reactions/read-only-reviewer';
import { bootstrap } from '../features/routing/reactions/bootstrap';
import { checkCitations, injectPrinciples, recordShown } from '../features/routing/reactions/principles';
import { routePrompt } from '../features/routing/reactions/route-prompt';
import { adoptRun } from '../features/runs/reactions/adopt-run';
import { announceStep, restoreStep, statusAtStop } from '../features/runs/reactions/announce-step';
import { confine } from '../features/runs/reactions/confine';
import { nameArtifact } from '../features/runs/reactions/name-artifact';
import { approveOwnCommands, approveOwnFiles } from '../features/runs/reactions/pre-approve';
import { recordPrompt, recordSkill } from '../features/runs/reactions/session-facts';
import { refusedSettings } from '../features/settings/refused-settings';
import { holdEdit } from '../features/stop-check/reactions/hold-edit';
import { holdStop } from '../features/stop-check/reactions/hold-stop';
import { briefReviewer, hearReviewer, linkReviewer } from '../features/stop-check/reactions/review-sensitive';
import { markAfterGit, markAtPrompt, trackCommand, trackEdit } from '../features/stop-check/reactions/track-changes';
import { observeFailure } from '../features/task-plans/reactions/observe-failures';
import {
  askForFindings,
  logChangedFiles,
  restoreOuterPlan,
  stopSecretCommit,
} from '../features/task-plans/reactions/planning-files';
import { parkQuestion, pushOn, showTerms } from '../features/unattended/reactions';
import { coordinatorWritesNoCode, ownersObey } from '../features/units/reactions/coordinator';
import {
  errandAnswered,
  errandEnded,
  errandSent,
  ownerActive,
  periodicAudit,
} from '../features/units/reactions/watch-errands';
import { confirmDiscard } from '../features/worktrees/confirm-discard';
import { followShell, reviewersOnly, sandboxedVerdict, verifiedInSession } from '../hosts/cursor/sessionless-shell';

/** Within a stage, what they say is joined in this order. */
export const reactions: readonly Reaction[] = [
  adoptRun,
  announceStep,
  restoreStep,
  statusAtStop,
  bootstrap,
  confine,
  confirmDiscard,
  coordinatorWritesNoCode,
  ownersObey,
  guard,
  holdEdit,
  holdStop,
  lintOnSave,
  nameArtifact,
  afterAgent,
  agentStop,
  beforeAgent,
  lateFailure,
  afterCheck,
  beforeCheck,
  checkBegan,
  maskedCheck,
  observeFailure,
  lintHostPlan,
  offerHostPlan,
  askForFindings,
  logChangedFiles,
  restoreOuterPlan,
  stopSecretCommit,
  approveOwnCommands,
  approveOwnFiles,
  checkCitations,
  injectPrinciples,
  recordShown,
  readOnlyReviewer,
  refusedSettings,
  briefReviewer,
  hearReviewer,
  linkReviewer,
  routePrompt,
  recordPrompt,
  recordSkill,
  followShell,
  reviewersOnly,
  sandboxedVerdict,
  verifiedInSession,
  markAfterGit,
  markAtPrompt,
  trackCommand,
  trackEdit,
  parkQuestion,
  pushOn,
  showTerms,
  answeredWord,
  askTheUser,
  typedWord,
  noPushToTrunk,
  verifiedMerge,
  errandAnswered,
  errandEnded,
  errandSent,
  ownerActive,
  periodicAudit,
];
