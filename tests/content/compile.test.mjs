import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeEditor } from '../support/claude-editor.mjs';
import { makeProject, NODE_PROJECT, PLUGIN } from '../support/project.mjs';

function pluginCopy() {
  const copy = makeProject({}, { init: false });
  for (const path of ['plugin.json', 'hooks', 'skills', 'playbooks', 'principles', 'agents'])
    cpSync(join(PLUGIN, path), join(copy.root, path), { recursive: true });
  return copy;
}

const file = (front, body) => `---\n${front}\n---\n${body}\n`;
const playbook = (name, gates) =>
  file(`name: ${name}\ndescription: Ours.`, `## Look\nGates: ${gates}\n\nLook closely.`);

test('the shipped content compiles, and the generated files are fresh', () => {
  expect(makeProject().pawl('compile --check', { cwd: PLUGIN })).toMatchObject({ code: 0, err: '' });
});

test('every fault is reported at once, with its file and line', () => {
  const copy = pluginCopy();
  copy.write({
    'agents/cheap.md': file('name: cheap\ndescription: No tier.', 'Work.'),
    'playbooks/odd.md': playbook('odd', 'gren'),
    'principles/how.md': file('name: how\ndescription: A clash.\ngroup: core', 'Text.'),
    'skills/broken/SKILL.md': file('name: broken\ndescription: [', 'Text.'),
    'skills/long/SKILL.md': file('name: long\ndescription: Long.', 'word '.repeat(2000)),
    'skills/loose/SKILL.md': file(
      'name: loose\ndescription: Loose.',
      'TODO\nRun `pawl show no-such`.\nInvoke the `architect` skill.\nSee [it](gone.md).',
    ),
  });
  const { code, out } = copy.pawl('compile --json');
  expect(code).toBe(1);
  expect(
    JSON.parse(out)
      .faults.map(({ path, line, rule }) => `${path}:${line} ${rule}`)
      .sort(),
  ).toEqual([
    'agents/cheap.md:2 content/front-matter',
    'playbooks/odd.md:6 content/gate',
    'principles/how.md:2 content/name',
    'skills/broken/SKILL.md:3 content/front-matter',
    'skills/long/SKILL.md:5 content/budget',
    'skills/loose/SKILL.md:5 placeholder/marker',
    'skills/loose/SKILL.md:6 content/reference',
    'skills/loose/SKILL.md:7 content/hidden-skill',
    'skills/loose/SKILL.md:8 content/reference',
  ]);
});

test('--check fails on stale output, and compile mends it', () => {
  const copy = pluginCopy();
  expect(copy.pawl('compile').code).toBe(0);
  copy.write({ 'plugin.json': copy.read('plugin.json').replace(/"version": ".*"/, '"version": "9.9.9"') });
  expect(copy.pawl('compile --check')).toMatchObject({
    code: 1,
    out: expect.stringContaining('.claude-plugin/plugin.json'),
  });
  copy.pawl('compile');
  expect(copy.read('.claude-plugin/plugin.json')).toContain('9.9.9');
  expect(copy.pawl('compile --check').code).toBe(0);
});

test("a project's playbooks add and override, and a broken one disables only itself", () => {
  const project = makeProject({
    ...NODE_PROJECT,
    '.pawl/playbooks/bug-fix.md': playbook('bug-fix', 'note'),
    '.pawl/playbooks/audit.md': `\ufeff${playbook('audit', 'Note').replace('##', '###').replace('Gates:', '**GATES:**').replaceAll('\n', '\r\n')}`,
    '.pawl/playbooks/bad.md': playbook('bad', 'magic'),
  });
  expect(project.pawl('start bad')).toMatchObject({
    code: 2,
    err: expect.stringContaining('.pawl/playbooks/bad.md:6'),
  });
  for (const name of ['bug-fix', 'audit']) {
    expect(project.json(`start ${name}`).step.id).toBe('look');
    expect(project.json('done seen').state).toBe('complete');
  }
});

test('a run that changed code ends with green and review, whatever its playbook declares', async () => {
  const editor = claudeEditor(makeProject({ ...NODE_PROJECT, '.pawl/playbooks/quick.md': playbook('quick', 'note') }));
  await editor.shell('pawl start quick && echo 1 > a.js');
  expect(editor.json('skip hurry')).toMatchObject({ step: { kind: 'check' }, command: 'pawl check' });
  expect(editor.json('status').steps[0]).toMatchObject({ status: 'skipped', reason: 'hurry' });
  await editor.shell('pawl check; pawl skip "No test can show it"');
  await editor.agent(editor.next().dispatch, () => 'VERDICT: pass');
  expect(editor.next().state).toBe('complete');
});

test('with no check to run, a change ends unverified', async () => {
  const editor = claudeEditor(makeProject({ '.pawl/playbooks/quick.md': playbook('quick', 'note') }));
  await editor.shell('pawl start quick && echo 1 > a.js && pawl verify -- true && pawl done changed');
  await editor.agent(editor.next().dispatch, () => 'VERDICT: pass');
  expect(editor.next()).toMatchObject({ state: 'unverified', missing: ['There was no check to run.'] });
});

test.each([
  ['bug-fix', 'pawl check --done'],
  ['feature', 'pawl check --done'],
  ['refactoring', 'pawl check --done'],
  ['investigation', 'pawl done'],
])('the first step of %s asks for its note with `%s`, as its text does', (name, command) => {
  const project = makeProject(NODE_PROJECT);
  project.pawl(['start', name, 'Totals']);
  expect(project.json('next').missing[0].match(/`(.*?) "NOTE"`/)[1]).toBe(command);
});
