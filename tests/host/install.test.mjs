import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { cursorEditor } from '../support/cursor-editor.mjs';
import { bash } from '../support/drive.mjs';
import { CLAUDE, driveHost, mainTexts, obedient } from '../support/host.mjs';
import { honestAgents } from '../support/journeys.mjs';
import { PLAN_PATH, planText } from '../support/plans.mjs';
import { makeProject, NODE_PROJECT, PLUGIN, projectAt, scratch } from '../support/project.mjs';

/** A project whose PATH has the host, and not this checkout's `pawl`. */
function withHost() {
  const project = makeProject({ ...NODE_PROJECT, [PLAN_PATH]: planText(1) });
  const PATH = [dirname(process.execPath), dirname(CLAUDE), '/usr/bin', '/bin'].join(':');
  Object.assign(project.env, { PATH, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_AUTOUPDATER: '1' });
  return project;
}

async function expectMainJob(project) {
  const script = [bash(`pawl start ${PLAN_PATH}`), ...obedient()];
  const texts = mainTexts(await driveHost(project, { pluginDirs: [], script, agents: honestAgents(project.root, 1) }));
  expect(texts[0].includes("The user's instructions win")).toBe(true);
  expect(texts.at(-1)).toContain('Pawl: complete');
}

/** The files that git would ship, as a repository of their own. */
function sourceCopy(env) {
  const copy = projectAt(scratch(), env);
  const listed = execFileSync('git', ['ls-files', '-z', '-co', '--exclude-standard'], {
    cwd: PLUGIN,
    encoding: 'utf8',
  });
  for (const path of listed.split('\0').filter((each) => each && !each.startsWith('tests/')))
    cpSync(join(PLUGIN, path), join(copy.root, path));
  copy.git('init', '-q');
  copy.commit();
  return copy;
}

test('the package installs once, outlives its folder, runs the main job, and uninstalls cleanly', async () => {
  const project = withHost();
  const folder = scratch();
  const packed = project.run('npm', ['pack', '--json', '--ignore-scripts', '--pack-destination', folder], {
    cwd: PLUGIN,
  });
  const [{ filename, unpackedSize, files }] = [Object.values(JSON.parse(packed.out))].flat();
  expect(unpackedSize).toBeLessThan(8_000_000);
  expect(files.map(({ path }) => path)).toContain('dist/THIRD-PARTY-NOTICES.txt');
  execFileSync('tar', ['xzf', filename], { cwd: folder });

  const settingsFile = join(project.home, '.claude/settings.json');
  mkdirSync(dirname(settingsFile));
  writeFileSync(settingsFile, '{ "env": { "MINE": "1" } }');
  const unpacked = (command) => project.run(process.execPath, [join(folder, 'package/bin/pawl'), command, 'claude']);
  expect(unpacked('install')).toMatchObject({ code: 0, out: expect.stringContaining('Installed') });
  const settings = readFileSync(settingsFile, 'utf8');
  expect(unpacked('install').out).toContain('already installed');
  expect(readFileSync(settingsFile, 'utf8')).toBe(settings);
  rmSync(folder, { recursive: true });

  await expectMainJob(project);
  const { ok, checks } = project.json('doctor');
  expect(ok).toBe(true);
  expect(Object.fromEntries(checks.map(({ name, detail }) => [name, detail]))).toMatchObject({
    claude: expect.stringContaining('installed at'),
    hooks: expect.stringContaining('session start'),
    run: expect.stringContaining(PLAN_PATH),
  });
  expect(project.pawl('uninstall claude').code).toBe(0);
  expect(JSON.parse(readFileSync(settingsFile, 'utf8')).env).toEqual({ MINE: '1' });
  expect(readFileSync(settingsFile, 'utf8')).not.toContain('pawl');
});

/** Gives npm this machine's settings, and so the cache that setting up the tests filled. */
function withNpmCache({ home }) {
  const config = (key) => `${key}=${execFileSync('npm', ['config', 'get', key], { encoding: 'utf8' })}`;
  const settings = ['cache', 'registry', 'cafile'].map(config).join('');
  writeFileSync(join(home, '.npmrc'), `${settings.replace(/^.*=null$/m, '')}prefer-offline=true`);
}

test('the release branch needs no npm, in Claude Code or Cursor, and leaves main as it was', async () => {
  const project = withHost();
  const source = sourceCopy(project.env);
  symlinkSync(join(PLUGIN, 'node_modules'), join(source.root, 'node_modules'));
  const release = (...args) => source.run('node', ['scripts/release.cjs', ...args]);
  expect(release().all).toContain('release now holds');
  expect(release('main')).toMatchObject({ code: 1, err: expect.stringContaining('checked out') });
  expect([source.git('status', '--short'), source.git('ls-tree', 'main', 'dist')]).toEqual(['', '']);

  const market = projectAt(scratch(), project.env);
  const plugins = [{ name: 'pawl', source: { source: 'url', url: `file://${source.root}`, ref: 'release' } }];
  market.write({
    '.claude-plugin/marketplace.json': JSON.stringify({ name: 'local', owner: { name: 'Test' }, plugins }),
  });
  const claude = (...args) => project.run(CLAUDE, ['plugin', ...args], { env: { NODE_ENV: 'production' } });
  expect(claude('marketplace', 'add', market.root).code).toBe(0);
  expect(claude('install', 'pawl@local').code).toBe(0);
  const [{ installPath }] = JSON.parse(claude('list', '--json').out);
  expect(readdirSync(installPath).filter((name) => /node_modules|lock|src/.test(name))).toEqual([]);
  expect(Number.parseInt(project.run('du', ['-sk', installPath]).out, 10)).toBeLessThan(8000);
  await expectMainJob(project);

  const clone = join(project.home, '.cursor/plugins/local/pawl');
  project.git('clone', '-qb', 'release', source.root, clone);
  const cursor = cursorEditor(project, { plugins: [clone] });
  expect((await cursor.classify('git push --force origin main')).permission).toBe('deny');
});

test('npm installs a working command from a git URL of the source, also in production', () => {
  const project = withHost();
  withNpmCache(project);
  const [source, prefix] = [sourceCopy(project.env), scratch()];
  const args = ['install', '--global', '--prefix', prefix, '--no-audit', `git+file://${source.root}`];
  const { code, all } = project.run('npm', args, { env: { NODE_ENV: 'production' } });
  expect(code, all).toBe(0);
  expect(project.run(join(prefix, 'bin/pawl'), ['lint', PLAN_PATH]).code).toBe(0);
});

test('without its packages the launcher names the one command to run; with them, hooks that start together build once', () => {
  const project = withHost();
  const source = sourceCopy(project.env);
  const hook = `echo '{"hook_event_name":"SessionStart","cwd":"/"}' | node hooks/run.cjs claude`;
  expect(source.run('sh', ['-c', hook])).toMatchObject({ code: 0, out: expect.stringContaining('npm ci') });
  expect(source.run('node', ['bin/pawl', 'status'])).toMatchObject({ code: 2, err: expect.stringContaining('npm ci') });
  symlinkSync(join(PLUGIN, 'node_modules'), join(source.root, 'node_modules'));
  const { out } = source.run('sh', ['-c', `for n in 1 2 3; do ${hook} & done; wait`]);
  expect(out.match(/instructions win/g)).toHaveLength(3);
  expect(readdirSync(source.root).filter((name) => name.startsWith('dist'))).toEqual(['dist']);
});

test.each(['.', '.claude-plugin/plugin.json'])('claude plugin validate --strict accepts %s', (path) => {
  const { code, all } = withHost().run(CLAUDE, ['plugin', 'validate', '--strict', join(PLUGIN, path)]);
  expect(code, all).toBe(0);
});
