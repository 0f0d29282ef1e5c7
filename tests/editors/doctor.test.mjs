import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeEditor } from '../support/claude-editor.mjs';
import { CLAUDE } from '../support/host.mjs';
import { makeProject, PAWL, scratch } from '../support/project.mjs';

const diagnosis = (project, options) =>
  Object.fromEntries(
    project.json('doctor', options).checks.map(({ name, ok, detail }) => [name, `${ok ? 'ok' : 'FAIL'} ${detail}`]),
  );

/** A PATH on which each named program only prints a version. */
function withVersions(project, versions) {
  const folder = scratch();
  for (const [name, line] of Object.entries(versions)) {
    writeFileSync(join(folder, name), `#!/bin/sh\necho '${line}'\n`);
    chmodSync(join(folder, name), 0o755);
  }
  return { env: { PATH: `${folder}:${project.env.PATH}` } };
}

test('programs that are too old are named, and nothing is installed in them', () => {
  const project = makeProject({}, { init: false });
  const old = withVersions(project, { node: 'v18.20.4', git: 'git version 2.34.1', claude: '2.1.128 (Claude Code)' });
  expect(diagnosis(project, old)).toMatchObject({
    node: expect.stringMatching(/^FAIL 18.20.4 .*20.19/),
    git: expect.stringMatching(/^FAIL 2.34.1 .*2.36/),
    claude: expect.stringMatching(/^FAIL .*2.1.128.*2.1.287/),
  });
  expect(project.pawl('install claude', old)).toMatchObject({ code: 2, err: expect.stringContaining('2.1.287') });
  const pretend = `data:text/javascript,Object.defineProperty(process.versions,'node',{value:'18.20.4'})`;
  expect(project.run(process.execPath, ['--import', pretend, PAWL, 'status']).err).toContain('needs Node 20.19');
});

test('it tells which hooks have fired, and finds a check or a record that cannot work', async () => {
  const project = makeProject();
  expect(diagnosis(project)).toMatchObject({
    hooks: expect.stringContaining('none has run'),
    record: expect.stringMatching(/^ok/),
  });
  expect(project.has('.pawl')).toBe(false);
  const editor = claudeEditor(project);
  await editor.start();
  await editor.shell('true');
  await editor.hook('Unknown');
  project.write({ '.pawl/config.yaml': 'testCommand: CI=1 no-such-runner --all\n', '.pawl/runs': 'A file.' });
  expect(diagnosis(project)).toMatchObject({
    hooks: expect.stringMatching(/fired: session start, before a command, after a command; not yet seen: prompt/),
    'test command': expect.stringMatching(/^FAIL .*`no-such-runner` is not installed/),
    record: expect.stringMatching(/^FAIL /),
  });
});

test("offers are made and not taken, keep the user's own settings, and go with the uninstall", () => {
  const project = makeProject();
  Object.assign(project.env, {
    PATH: `${project.env.PATH}:${dirname(CLAUDE)}`,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  });
  const file = join(project.home, '.claude/settings.json');
  const read = () => JSON.parse(readFileSync(file, 'utf8'));
  mkdirSync(dirname(file));
  for (const broken of ['{\n// mine\n}', '{\n"env": ']) {
    writeFileSync(file, broken);
    expect(project.pawl('install claude')).toMatchObject({ code: 2, err: expect.stringContaining('settings.json:2') });
    expect(readFileSync(file, 'utf8')).toBe(broken);
  }
  const mine = { permissions: { allow: ['Bash(ls)'] }, statusLine: { type: 'command', command: 'date' } };
  writeFileSync(file, JSON.stringify(mine));
  expect(project.pawl('install claude').out).toMatch(/--allow-check.*any code/);
  expect(read()).toMatchObject(mine);
  expect(project.pawl('install claude --allow-check --status-line').out).toContain('Your own status line stays');
  expect(read()).toMatchObject({
    ...mine,
    permissions: { allow: ['Bash(ls)', 'Bash(pawl check:*)', 'Bash(pawl round:*)'] },
  });

  writeFileSync(file, JSON.stringify({ ...read(), statusLine: undefined }));
  project.pawl('install claude --status-line');
  project.pawl('start bug-fix Mend');
  expect(project.run('sh', ['-c', read().statusLine.command], { input: '{}' }).out).toContain('Pawl');
  project.pawl('uninstall claude');
  expect([read().permissions, read().statusLine]).toEqual([mine.permissions, undefined]);
});
