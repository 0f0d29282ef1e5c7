import type { Family } from './call';
import { deploying, destroying, machines, platforms } from './families/cloud';
import { databaseTools, oneLiners, sql, sqlFiles, stores } from './families/databases';
import { copying, overwriting, permissions, removal } from './families/files';
import { git, hookRemoval, otherHistory } from './families/git';
import { appleScript, downloadedScripts, forges, http, mailAndChat } from './families/messages';
import { publishing } from './families/publishing';

export const families: readonly Family[] = [
  deploying,
  destroying,
  machines,
  platforms,
  databaseTools,
  oneLiners,
  sql,
  sqlFiles,
  stores,
  copying,
  overwriting,
  permissions,
  removal,
  git,
  hookRemoval,
  otherHistory,
  appleScript,
  downloadedScripts,
  forges,
  http,
  mailAndChat,
  publishing,
];
