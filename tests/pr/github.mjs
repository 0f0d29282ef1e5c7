import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { onTestFinished, test } from 'vitest';
import { makeProject } from '../support/project.mjs';

const GH = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, 'gh'))
  .find(existsSync);

/** Skipped where the GitHub CLI is not installed, except in CI. */
export const ghTest = test.skipIf(!GH && !process.env.CI);
if (!GH) console.warn('gh is not on PATH, so the tests of pull requests cannot run. See https://cli.github.com.');

export const checkRun = (name, conclusion, more) => ({
  ...{ __typename: 'CheckRun', name, status: conclusion ? 'COMPLETED' : 'IN_PROGRESS', conclusion },
  ...{ startedAt: '2030-01-01T00:00:00Z', detailsUrl: `http://ci.test/${name}`, ...more },
});

export const thread = (n, body, isResolved = false) => ({
  ...{ id: `T${n}`, isResolved, isOutdated: false, path: 'src/a.js', line: n },
  comments: { totalCount: 1, nodes: [{ author: { login: 'bot' }, body, url: `http://github.localhost/c/${n}` }] },
});

/** A project whose `origin` is a local bare repository, and whose real gh talks only to a stand-in on loopback. */
export async function hostedProject(files) {
  if (!GH) throw new Error('These tests need the GitHub CLI (gh) on PATH.');
  const project = makeProject(files, { branch: 'main' });
  const [bare, file, bin] = ['remote.git', 'github.json', 'bin'].map((name) => join(project.home, name));
  project.git('init', '-q', '--bare', bare);
  project.git('remote', 'add', 'origin', bare);
  project.git('push', '-q', 'origin', 'main');
  writeFileSync(file, JSON.stringify({ pulls: [], merges: [], failures: [] }));
  mkdirSync(bin);
  symlinkSync(GH, join(bin, 'gh'));
  const worker = new Worker(new URL('./github-server.mjs', import.meta.url), {
    workerData: { file, bare, env: project.env },
  });
  onTestFinished(() => worker.terminate());
  const proxy = `http://127.0.0.1:${(await once(worker, 'message'))[0]}`;
  // gh speaks plain HTTP to this one host name.
  Object.assign(project.env, {
    ...{ GH_HOST: 'github.localhost', GH_REPO: 'github.localhost/acme/shop', GH_TOKEN: 'dummy', GH_TELEMETRY: 'false' },
    ...{ HTTP_PROXY: proxy, HTTPS_PROXY: proxy, NO_PROXY: '127.0.0.1', PATH: `${bin}:${project.env.PATH}` },
  });
  const read = () => JSON.parse(readFileSync(file, 'utf8'));
  function change(edit) {
    const state = read();
    edit(state);
    writeFileSync(file, JSON.stringify(state));
  }
  /** Commits on a branch and pushes it, then goes back to where the project was. */
  function push(branch, changes, from) {
    const here = project.git('branch', '--show-current');
    project.git('switch', '-q', ...(from ? ['-C', branch, from] : [branch]));
    project.write(changes);
    project.commit(`Change ${branch}`);
    project.git('push', '-q', 'origin', `+${branch}`);
    project.git('switch', '-q', here);
  }
  function open(number, changes, more = {}) {
    const { baseRefName = 'main', headRefName = `pr-${number}` } = more;
    if (changes) push(headRefName, changes, baseRefName);
    const pull = {
      ...{
        number,
        id: `PR_${number}`,
        url: `http://github.localhost/acme/shop/pull/${number}`,
        title: `Change ${number}`,
      },
      ...{ body: 'It adds things.', state: 'OPEN', isDraft: false, isCrossRepository: false, baseRefName, headRefName },
      ...{ mergeable: 'MERGEABLE', mergeStateStatus: 'CLEAN', checks: [checkRun('test', 'SUCCESS')], threads: [] },
    };
    change(({ pulls }) => pulls.push({ ...pull, headRepositoryOwner: { login: 'acme' }, ...more }));
  }
  const github = {
    ...{ open, push },
    set: (number, fields) =>
      change(({ pulls }) =>
        Object.assign(
          pulls.find((pull) => pull.number === number),
          fields,
        ),
      ),
    failNext: (...failures) => change((state) => state.failures.push(...failures)),
    merges: () => read().merges,
  };
  return { project, github };
}
