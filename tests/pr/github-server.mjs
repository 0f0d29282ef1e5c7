// A stand-in for GitHub's GraphQL API, which a real gh reaches as its HTTP proxy. It runs in a worker, because tests
// block while a command runs. Branches are those of a real bare repository, and the rest is read from a file.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { parentPort, workerData } from 'node:worker_threads';

const { file, bare, env } = workerData;
const git = (...args) => execFileSync('git', args, { cwd: bare, env, encoding: 'utf8' }).trim();

function page(all, cursor) {
  const from = Number(cursor ?? 0);
  return {
    nodes: all.slice(from, from + 100),
    pageInfo: { hasNextPage: from + 100 < all.length, endCursor: `${from + 100}` },
  };
}

const checksOf = ({ checks }, cursor) => ({
  nodes: [
    {
      commit: {
        statusCheckRollup: {
          contexts: page(
            checks.map(({ isRequired, ...check }) => check),
            cursor,
          ),
        },
      },
    },
  ],
});

function shown(pull) {
  const { checks, threads, later, head, inQueue, oldServer, ...fields } = pull;
  if (pull.state === 'OPEN') {
    pull.head = git('rev-parse', pull.headRefName);
    git('update-ref', `refs/pull/${pull.number}/head`, pull.head);
  }
  return {
    ...fields,
    headRefOid: pull.head,
    statusCheckRollup: checksOf(pull),
    commits: { nodes: [{ commit: { oid: pull.head } }] },
  };
}

function merge(state, pull, { expectedHeadOid, mergeMethod }) {
  if (pull.movesAtMerge || expectedHeadOid !== git('rev-parse', pull.headRefName))
    throw new Error('Head branch was modified. Review and try the merge again.');
  state.merges.push({ number: pull.number, mergeMethod, base: pull.baseRefName });
  pull.inQueue = pull.queued;
  if (!pull.queued) {
    const parents = ['-p', pull.baseRefName, ...(mergeMethod === 'MERGE' ? ['-p', expectedHeadOid] : [])];
    const oid = git(
      'commit-tree',
      git('merge-tree', '--write-tree', pull.baseRefName, expectedHeadOid),
      ...parents,
      '-m',
      pull.title,
    );
    git('update-ref', `refs/heads/${pull.baseRefName}`, oid);
    Object.assign(pull, { state: 'MERGED', mergeCommit: { oid } });
  }
  return { mergePullRequest: { clientMutationId: '' } };
}

function answer(state, { query, variables = {} }) {
  const { pr_number, number = pr_number, input, id = input?.pullRequestId, endCursor } = variables;
  const pull = state.pulls.find((each) => each.number === number || each.id === id);
  const operation = query.match(/(?:query|mutation) (\w+)/)?.[1];
  if (query.includes('__type(')) return {};
  if (operation === 'PullRequestByNumber') {
    if (!pull) throw new Error(`Could not resolve to a PullRequest with the number of ${number}.`);
    return { repository: { pullRequest: shown(Object.assign(pull, pull.later?.shift())) } };
  }
  if (operation === 'PullRequestStatusChecks') return { node: { statusCheckRollup: checksOf(pull, endCursor) } };
  if (operation === 'PullRequestMerge') return merge(state, pull, input);
  if (operation === 'ReviewThreads') {
    const baseRef = { target: { oid: git('rev-parse', pull.baseRefName) } };
    if (pull.oldServer && query.includes('isInMergeQueue'))
      throw new Error("Field 'isInMergeQueue' doesn't exist on type 'PullRequest'");
    const nodes = pull.checks
      .slice(0, 100)
      .map(({ name, context, isRequired = false }) => ({ name: name ?? context, isRequired }));
    const pullRequest = {
      ...{ baseRef, reviewThreads: page(pull.threads, endCursor), isInMergeQueue: pull.inQueue },
      commits: { nodes: [{ commit: { statusCheckRollup: { contexts: { nodes } } } }] },
    };
    return { repository: { viewerDefaultMergeMethod: 'SQUASH', defaultBranchRef: { name: 'main' }, pullRequest } };
  }
  if (operation !== 'PullRequestList' && operation !== 'PullRequestForBranch')
    throw new Error(`The stand-in has no ${operation}.`);
  const { headRefName, headBranch = headRefName, baseBranch, state: states } = variables;
  const found = state.pulls.filter(
    (each) =>
      (headBranch ?? each.headRefName) === each.headRefName &&
      (baseBranch ?? each.baseRefName) === each.baseRefName &&
      (states?.includes(each.state) ?? true),
  );
  return {
    repository: {
      pullRequests: { totalCount: found.length, ...page(found.map(shown), endCursor) },
      defaultBranchRef: { name: 'main' },
    },
  };
}

const server = createServer(async (request, response) => {
  const chunks = [];
  for await (const chunk of request) chunks.push(chunk);
  const state = JSON.parse(readFileSync(file, 'utf8'));
  let [status, body] = state.failures.shift() ?? [];
  try {
    if (!status) [status, body] = [200, { data: answer(state, JSON.parse(Buffer.concat(chunks))) }];
  } catch (error) {
    [status, body] = [200, { errors: [{ message: error.message }] }];
  }
  writeFileSync(file, JSON.stringify(state));
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
});
server.listen(0, '127.0.0.1', () => parentPort.postMessage(server.address().port));
