import validators from 'validators:../gh-schema@ghAnswers';
import { spawnSync } from 'node:child_process';
import { messageOf, UsageError } from '../../../lib/problem';
import { oneLine } from '../../../lib/text/excerpt';
import type { Runtime } from '../../../system/cli/command';
import { validJson } from '../../../system/models/content';
import type { GhAnswer, ghAnswers, Thread } from '../gh-schema';
import { homeOf } from '../readiness';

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

function readAnswer<Name extends keyof typeof ghAnswers>(name: Name, json: string): GhAnswer<Name> {
  const answer = validJson<GhAnswer<Name>>(json, validators[name]);
  if (answer) return answer;
  throw new UsageError(`gh gave an answer that Pawl cannot read, so the state is unknown: ${oneLine(json)}`);
}

export type Link = GhAnswer<'links'>[number];

export interface Pull extends GhAnswer<'pull'> {
  readonly openThreads: readonly Thread[];
  /** The pull request whose branch this one would merge into. */
  readonly below: Link | undefined;
  readonly trunk: string | undefined;
  readonly mergeMethod: string;
  readonly queued: boolean;
  /** By a check's own name, whether the base branch's rules require it. It holds the first 100 checks. */
  readonly required?: ReadonlyMap<string, boolean>;
}

const LINK_FIELDS = 'number,url,state,headRefName,headRefOid,baseRefName,isCrossRepository';
const PULL_FIELDS = `${LINK_FIELDS},title,body,isDraft,mergeable,mergeStateStatus,reviewDecision,mergeCommit,statusCheckRollup`;
const MAX_STACK = 100;

// `gh pr view` has no field for review threads. `--paginate` follows the first `pageInfo`, so there is only one.
const THREADS = `query ReviewThreads($owner: String!, $name: String!, $number: Int!, $endCursor: String) {
  repository(owner: $owner, name: $name) {
    viewerDefaultMergeMethod
    defaultBranchRef { name }
    pullRequest(number: $number) {
      baseRef { target { oid } }
      isInMergeQueue
      commits(last: 1) { nodes { commit { statusCheckRollup { contexts(first: 100) { nodes {
        ... on CheckRun { name isRequired(pullRequestNumber: $number) }
        ... on StatusContext { name: context isRequired(pullRequestNumber: $number) }
      } } } } } }
      reviewThreads(first: 100, after: $endCursor) {
        pageInfo { hasNextPage endCursor }
        nodes {
          id isResolved isOutdated path line
          comments(first: 100) { totalCount nodes { author { login } body url } }
        }
      }
    }
  }
}`;

const listed = (gh: Gh, filter: readonly string[]): Link[] =>
  readAnswer('links', gh(['pr', 'list', ...filter, '--limit', '1000', '--json', LINK_FIELDS]));

const linksOf = (gh: Gh, url: string, filter: readonly string[]): Link[] =>
  listed(gh, ['--repo', Object.values(homeOf(url)).join('/'), ...filter]);

/** The newest pull requests of the current repository, in any state. */
export const recentLinks = (gh: Gh): Link[] => listed(gh, ['--state', 'all']);

function pagesOf(gh: Gh, { url, number }: Link): GhAnswer<'page'>[] {
  const { host, owner, name } = homeOf(url);
  const variables = ['-f', `owner=${owner}`, '-f', `name=${name}`, '-F', `number=${number}`];
  const request = ['api', 'graphql', '--hostname', host, '--paginate', '--jq', '.data.repository'];
  const ask = (query: string): string => gh([...request, '-f', `query=${query}`, ...variables]);
  let answer: string;
  try {
    answer = ask(THREADS);
  } catch (error) {
    // An Enterprise Server from before merge queues refuses the field.
    if (!messageOf(error).includes('isInMergeQueue')) throw error;
    answer = ask(THREADS.replace('isInMergeQueue', ''));
  }
  const lines = answer.trim().split('\n');
  const pages = lines.map((line) => readAnswer('page', line));
  if (pages.at(-1)?.pullRequest.reviewThreads.pageInfo.hasNextPage)
    throw new UsageError(`gh stopped before the last page of #${number}'s review threads, so the state is unknown.`);
  return pages;
}

/** By number, address or branch; without a selector, the pull request of the current branch. */
export function readPull(gh: Gh, selector: string | undefined): Pull {
  const which = selector ? ['--', selector.replace(/^#(?=\d+$)/, '')] : [];
  const pull = readAnswer('pull', gh(['pr', 'view', '--json', PULL_FIELDS, ...which]));
  const pages = pagesOf(gh, pull);
  const trunk = pages[0]?.defaultBranchRef?.name;
  const mayBeStacked = pull.state === 'OPEN' && pull.baseRefName !== trunk;
  const ofBase = mayBeStacked ? linksOf(gh, pull.url, ['--state', 'all', `--head=${pull.baseRefName}`]) : [];
  const parents = ofBase.filter((each) => !each.isCrossRepository);
  // A branch that has moved on since its own pull request ended is a long-lived one, and no part of a stack.
  const baseTip = pages[0]?.pullRequest.baseRef?.target.oid;
  const checks = pages[0]?.pullRequest.commits?.nodes[0]?.commit.statusCheckRollup?.contexts.nodes ?? [];
  // Two workflows may have a job of the same name, and the stricter answer counts.
  const required = checks.flatMap(({ name, isRequired }) => (isRequired ? name : []));
  return {
    ...pull,
    required: new Map(checks.map(({ name }) => [name, required.includes(name)])),
    queued: pages[0]?.pullRequest.isInMergeQueue === true,
    openThreads: pages.flatMap(({ pullRequest }) => pullRequest.reviewThreads.nodes).filter((each) => !each.isResolved),
    below: parents.find(({ state }) => state === 'OPEN') ?? parents.find(({ headRefOid }) => headRefOid === baseTip),
    trunk,
    mergeMethod: pages[0]?.viewerDefaultMergeMethod.toLowerCase() ?? 'merge',
  };
}

/** The open pull requests that would merge into this one's branch. */
export const linksAbove = (gh: Gh, pull: Pull): Link[] =>
  pull.isCrossRepository || pull.headRefName === pull.trunk
    ? []
    : linksOf(gh, pull.url, ['--state', 'open', `--base=${pull.headRefName}`]).sort((a, b) => a.number - b.number);

/** Everything below this pull request and everything above it, bottom first. */
export function readStack(gh: Gh, middle: Pull): Pull[] {
  const stack = [middle];
  function read(link: Link): Pull[] {
    if (stack.length === MAX_STACK)
      throw new UsageError(`The stack has over ${MAX_STACK} pull requests. Name one, without --stack.`);
    return stack.some(({ number }) => number === link.number) ? [] : [readPull(gh, link.url)];
  }
  for (let below = middle.below; below?.state === 'OPEN'; ) {
    const found = read(below);
    stack.unshift(...found);
    below = found[0]?.below;
  }
  for (let n = stack.indexOf(middle); n < stack.length; n++) {
    for (const link of linksAbove(gh, stack[n] ?? middle)) stack.push(...read(link));
  }
  return stack;
}
