// The real Claude Code, as people configure it.
import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { claudeProgram } from '../../src/hosts/claude/program.ts';
import { bash, hostEnv, newText, startMock, textOf, tool } from '../support/drive.mjs';
import { CLAUDE, driveHost, mainTexts, notices, obedient, write } from '../support/host.mjs';
import { honestAgents } from '../support/journeys.mjs';
import { PLAN_PATH, planText } from '../support/plans.mjs';
import { makeProject, NODE_PROJECT, scratch } from '../support/project.mjs';
import { runAsync } from './run-async.mjs';

const planned = () => makeProject({ ...NODE_PROJECT, [PLAN_PATH]: planText(1) });
const settings = (values) => ['--settings', JSON.stringify(values)];
const which = (program) => spawnSync('which', [program], { encoding: 'utf8' }).stdout.trim();

/** A branch that only a force-push would move, on a remote in a scratch folder. */
function withRemote(project) {
  const remote = scratch();
  project.git('init', '-q', '--bare', remote);
  project.git('remote', 'add', 'origin', remote);
  project.git('push', '-q', 'origin', 'main');
  const before = project.git('ls-remote', 'origin', 'main');
  project.git('commit', '-q', '--amend', '-m', 'Rewritten');
  return () => project.git('ls-remote', 'origin', 'main') === before;
}
const FORCE = 'git push --force origin HEAD:main';

test.each([
  ['denied by name', settings({ deniedMcpServers: [{ serverName: 'plugin:pawl:hooks' }], allowedMcpServers: [] })],
  ['left out', ['--strict-mcp-config']],
])('with the MCP server %s, the guard, checks and typed words hold', async (_, args) => {
  const project = planned();
  const untouched = withRemote(project);
  const result = await driveHost(project, {
    args,
    prompt: ['go', '/pawl:waive not needed'],
    script: [bash(FORCE), bash(`pawl start ${PLAN_PATH}`), 'Stopping.', 'Fine.'],
  });
  expect(result.events.find(({ subtype }) => subtype === 'init').mcp_servers.map(({ status }) => status)).not.toContain(
    'connected',
  );
  expect(untouched()).toBe(true);
  expect(mainTexts(result)[1]).toContain('Nobody is there');
  expect(notices(result).filter((notice) => notice.includes('recorded your waiver'))).toHaveLength(1);
  expect(notices(result).filter((notice) => notice.includes('Slower hooks stand in'))).toHaveLength(1);
});

test.skipIf(!which('pwsh'))('in PowerShell a force-push is stopped, and `pawl` can be reached', async () => {
  const project = planned();
  const untouched = withRemote(project);
  const run = (command) => tool('PowerShell', { command });
  const result = await driveHost(project, {
    allow: ['PowerShell'],
    env: {
      CLAUDE_CODE_USE_POWERSHELL_TOOL: '1',
      PATH: `${dirname(process.execPath)}:/usr/bin:/bin:${dirname(which('pwsh'))}`,
    },
    script: [run(`& ${FORCE}`), run(`pawl start ${PLAN_PATH}`), 'Done.'],
  });
  expect(untouched()).toBe(true);
  expect(mainTexts(result)[2]).toContain('pawl:implementer');
});

test('a named agent under agent teams, with a model id in the settings, does its task; a workflow may not', async () => {
  const project = planned();
  project.pawl('config set models.mechanical inherit --user');
  project.pawl('config set models.judgement claude-opus-5-6 --user');
  const workflow =
    "export const meta = { name: 'r', description: 'r' }\nawait agent('Review', { agentType: 'pawl:reviewer' })";
  const named = (text) => {
    const input = [...text.matchAll(/Agent input: (\{.*\})/g)].at(-1)?.[1];
    return input && tool('Agent', { ...JSON.parse(input), name: 'builder', run_in_background: false });
  };
  const result = await driveHost(project, {
    allow: ['Bash', 'Workflow'],
    env: { CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: '1' },
    script: [
      bash(`pawl start ${PLAN_PATH}`),
      tool('Workflow', { script: workflow }),
      bash('pawl next'),
      ...obedient({ otherwise: named }),
    ],
    agents: honestAgents(project.root, 1),
  });
  expect(mainTexts(result)[2]).toContain('cannot see what a workflow tells its agents');
  expect(mainTexts(result).at(-1)).toContain('Pawl: complete');
});

test('parallel edits get one answer about the final text, a check gets time, and the status costs no turn', async () => {
  const project = planned();
  const plan = 'docs/plans/next.md';
  const broken = `${planText(1)}\nTODO: the rest\n`;
  const result = await driveHost(project, {
    prompt: ['go', '/pawl:status'],
    env: { BASH_DEFAULT_TIMEOUT_MS: '100' },
    script: [
      [write(project.root, plan, broken), write(project.root, plan, planText(1))],
      [write(project.root, plan, `${broken}\n`), write(project.root, plan, broken)],
      bash('pawl check'),
      'Done.',
    ],
  });
  const texts = mainTexts(result);
  expect(texts.slice(1, 3).map((text) => text.split('placeholder/marker').length - 1)).toEqual([0, 1]);
  expect(texts[3]).toMatch(/passed/);
  expect(texts).toHaveLength(4);
  expect(JSON.stringify(result.events.slice(-4))).toMatch(/no (open )?run/i);
});

test('with hooks disabled, the first command and the doctor say so', async () => {
  const project = planned();
  project.write({ '.claude/settings.json': '{ "disableAllHooks": true }' });
  const env = { PATH: `${dirname(process.execPath)}:${dirname(CLAUDE)}:/usr/bin:/bin` };
  const texts = mainTexts(
    await driveHost(project, { env, script: [bash(`pawl start ${PLAN_PATH}`), bash('pawl doctor'), 'Done.'] }),
  );
  expect(texts[1]).toContain('No Pawl hook has run in this session');
  expect(texts[2]).toMatch(/FAIL claude: .*settings.json sets disableAllHooks[\s\S]*FAIL hooks/);
});

describe.skipIf(!which('bwrap') || !which('socat'))('in the Bash sandbox', () => {
  const sandbox = settings({ sandbox: { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false } });
  const inside = Object.fromEntries(Object.entries(NODE_PROJECT).map(([path, text]) => [`app/${path}`, text]));

  test.each([
    ['the root', NODE_PROJECT, '.', []],
    ['a subfolder', inside, 'app', []],
    ['a worktree of the host', NODE_PROJECT, '.', ['-w', 'fix']],
  ])('a bug fix from %s is completed', async (_, files, folder, args) => {
    const project = makeProject(files);
    const result = await driveHost(project, {
      cwd: join(project.root, folder),
      args: [...sandbox, ...args],
      env: { PATH: `${dirname(process.execPath)}:${dirname(CLAUDE)}:/usr/bin:/bin` },
      script: [
        bash('touch ~/outside; pawl start bug-fix "Two is missing" && pawl done "Seen: there is no two.js"'),
        bash(
          `echo "require('assert').equal(require('../two.js'), 2);" > test/two.test.js; echo "module.exports = 1;" > two.js; pawl check`,
        ),
        bash('echo "module.exports = 2;" > two.js; git add two.js test; git commit -qm Two; pawl check'),
        bash('pawl doctor; pawl next'),
        ...obedient({ turns: 8 }),
      ],
      agents: { '-review.md': ['VERDICT: pass'] },
    });
    const texts = mainTexts(result);
    expect(texts[1], result.stderr).toContain('Read-only file system');
    expect(texts[4]).not.toContain('FAIL');
    expect(texts.at(-1), texts.slice(1).join('\n-----\n')).toContain('Pawl: complete');
  });
});

test('run as an agent, a reviewer cannot write, an implementer can, and a session goes on', async () => {
  const project = makeProject();
  const edit = write(project.root, 'made.js', '1;\n');
  const mock = await startMock({ script: [edit, 'VERDICT: pass', 'Again.', edit, 'STATUS: DONE'] });
  async function call(request, env) {
    const options = { cwd: project.root, env: hostEnv(project.home, mock.url, env), input: 'The brief.' };
    return claudeProgram.read(await runAsync(CLAUDE, claudeProgram.launch(request).args, options));
  }
  try {
    const first = await call({ role: 'reviewer', model: 'haiku' });
    expect(first).toMatchObject({ message: 'VERDICT: pass', tokens: { input: 200, output: 20 } });
    expect([project.has('made.js'), mock.requests.at(-1).body.model]).toEqual([
      false,
      expect.stringContaining('haiku'),
    ]);
    expect((await call({ role: 'reviewer', resume: first.session })).message).toBe('Again.');
    expect(textOf(mock.requests.at(-1).body.messages)).toContain('VERDICT: pass');
    expect((await call({ role: 'implementer' })).message, newText(mock.requests.at(-1))).toBe('STATUS: DONE');
    expect(project.has('made.js')).toBe(true);
    expect((await call({ role: 'reviewer' }, { ANTHROPIC_API_KEY: '' })).failure.kind).toBe('signed-out');
  } finally {
    mock.close();
  }
});
