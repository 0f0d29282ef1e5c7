import validators from 'validators:../gh-schema@ghAnswers';
import { spawnSync } from 'node:child_process';
import { UsageError } from '../../../lib/problem/errors';
import { oneLine } from '../../../lib/text/excerpt';
import { validJson } from '../../../system/models/content';
import type { Runtime } from '../../../system/plugin/runtime';
import type { GhAnswer, ghAnswers } from '../gh-schema';

/** Runs the GitHub CLI and returns what it printed. */
export type Gh = (args: readonly string[]) => string;

/** A failure that the next attempt may not meet. */
export class GhUnreachable extends UsageError {}

const NEEDS_AUTH = 4;
const TIMEOUT_MS = 120_000;

/** Every failure but a missing token exits with 1, so only the wording tells the causes apart. Each one exits 2 here. */
function failure(status: number | null, said: string): UsageError {
  const detail = oneLine(said, 300);
  if (/rate limit|HTTP 429/i.test(said))
    return new UsageError(
      `GitHub's rate limit is used up, so the state is unknown. \`gh api rate_limit\` shows when it resets.`,
    );
  if (/git remote/i.test(said))
    return new UsageError('This repository has no remote on GitHub. Add one with `git remote add origin URL`.');
  if (status === NEEDS_AUTH || /HTTP 401|Bad credentials/i.test(said))
    return new UsageError('gh is signed out, or its token was refused. The user must run `gh auth login`.');
  if (/no pull requests found|Could not resolve to a PullRequest/i.test(said))
    return new UsageError(
      `There is no such pull request: ${detail} \`gh pr list\` shows the open ones, and \`gh pr create\` opens one.`,
    );
  if (/HTTP 5\d\d|error connecting|dial tcp|timeout|connection (refused|reset)|\bEOF\b/i.test(said))
    return new GhUnreachable(`GitHub could not be reached, so the state is unknown: ${detail}`);
  return new UsageError(`gh failed: ${detail}`);
}

export const ghIn =
  ({ cwd, env }: Runtime): Gh =>
  (args) => {
    // Each of these would put colour or a log into what is read here.
    const { GH_FORCE_TTY, CLICOLOR_FORCE, GH_DEBUG, DEBUG, ...kept } = env;
    const { status, stdout, stderr, error } = spawnSync('gh', args, {
      cwd,
      env: { ...kept, GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1', NO_COLOR: '1' },
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: TIMEOUT_MS,
      maxBuffer: 64 * 1024 * 1024,
      encoding: 'utf8',
    });
    if (error && 'code' in error && error.code === 'ENOENT')
      throw new UsageError(
        'The GitHub CLI (gh) is not installed. Get it from https://cli.github.com, then `gh auth login`.',
      );
    if (error) throw new GhUnreachable(`gh ${args[0]} could not finish: ${error.message}`);
    if (status !== 0) throw failure(status, stderr || stdout);
    return stdout;
  };

export function readAnswer<Name extends keyof typeof ghAnswers>(name: Name, json: string): GhAnswer<Name> {
  const answer = validJson<GhAnswer<Name>>(json, validators[name]);
  if (answer) return answer;
  throw new UsageError(`gh gave an answer that Pawl cannot read, so the state is unknown: ${oneLine(json)}`);
}
