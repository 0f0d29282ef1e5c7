import type { Reaction } from './reaction';
import { beforeAgent } from './reactions/admit-agents';
import { adoptRun } from './reactions/adopt-run';
import { announceStep, restoreStep, statusAtStop } from './reactions/announce-step';
import { bootstrap } from './reactions/bootstrap';
import { confine } from './reactions/confine';
import { confirmDiscard } from './reactions/confirm-discard';
import { coordinatorWritesNoCode, ownersObey } from './reactions/coordinator';
import { guard } from './reactions/guard';
import { holdEdit } from './reactions/hold-edit';
import { holdStop } from './reactions/hold-stop';
import { lintOnSave } from './reactions/lint-on-save';
import { nameArtifact } from './reactions/name-artifact';
import { afterAgent, agentStop, lateFailure } from './reactions/observe-agents';
import { afterCheck, beforeCheck, checkBegan, maskedCheck } from './reactions/observe-checks';
import { observeFailure } from './reactions/observe-failures';
import { lintHostPlan, offerHostPlan } from './reactions/plan-mode';
import { askForFindings, logChangedFiles, restoreOuterPlan, stopSecretCommit } from './reactions/planning-files';
import { approveOwnCommands, approveOwnFiles } from './reactions/pre-approve';
import { checkCitations, injectPrinciples, recordShown } from './reactions/principles';
import { readOnlyReviewer } from './reactions/read-only-reviewer';
import { refusedSettings } from './reactions/refused-settings';
import { briefReviewer, hearReviewer, linkReviewer } from './reactions/review-sensitive';
import { routePrompt } from './reactions/route-prompt';
import { recordPrompt, recordSkill } from './reactions/session-facts';
import { followShell, reviewersOnly, sandboxedVerdict, verifiedInSession } from './reactions/sessionless-shell';
import { markAfterGit, markAtPrompt, trackCommand, trackEdit } from './reactions/track-changes';
import { parkQuestion, pushOn, showTerms } from './reactions/unattended';
import { answeredWord, askTheUser, typedWord } from './reactions/user-word';
import { noPushToTrunk, verifiedMerge } from './reactions/verified-merge';
import { errandAnswered, errandEnded, errandSent, ownerActive, periodicAudit } from './reactions/watch-errands';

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
