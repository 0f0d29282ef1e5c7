import { expect, test } from 'vitest';
import { night } from '../support/night.mjs';
import { makeProject, NODE_PROJECT } from '../support/project.mjs';

function started(...gates) {
  const steps = gates.map((line, n) => `## Part ${n + 1}\n\nGates: ${line}\n\nWork.\n`).join('\n');
  const project = makeProject({
    ...NODE_PROJECT,
    '.gitignore': 'out/\n',
    '.pawl/playbooks/look.md': `---\nname: look\ndescription: Look around.\n---\n\n${steps}`,
    'shots/[id].png': 'one',
    'src/a.js': 'one',
  });
  expect(project.pawl('start look').code).toBe(0);
  return project;
}

test('bare frozen allows documents, and refuses changed code even once committed', () => {
  const project = started('note, frozen');
  project.write({ 'notes.md': 'Found it.', 'src/a.js': 'two' });
  project.commit();
  expect(project.json(['done', 'Found it']).missing).toEqual([expect.stringContaining('Must not change: src/a.js.')]);
  expect(project.pawl(['skip', 'No time']).code).toBe(1);
  project.write({ 'src/a.js': 'one' });
  expect(project.json('next').state).toBe('complete');
});

test('frozen with paths watches those alone, new files included', () => {
  const project = started('note, frozen test', 'note');
  project.write({ 'src/a.js': 'two', 'test/new.js': '' });
  expect(project.json(['done', 'Moved']).missing).toEqual([expect.stringContaining('Must not change: test/new.js.')]);
});

test('named paths are held from the moment they are frozen, and freezing again does not reset them', () => {
  const project = started('frozen named', 'note, frozen named');
  project.write({ 'shots/[id].png': 'two', 'out/x.png': 'ignored' });
  expect(project.json('next').missing[0]).toContain('pawl freeze');
  expect(project.pawl('freeze out')).toMatchObject({ code: 2, err: expect.stringContaining('names no file') });
  expect(project.json(['freeze', '[id].png'], { cwd: 'shots' }).step.id).toBe('part-2');
  project.write({ 'shots/[id].png': 'three' });
  project.pawl('freeze shots');
  expect(project.json(['done', 'Same']).missing[0]).toContain('Must not change: shots/[id].png.');
});

test('a finish condition is not met by bending or losing the tests behind it', async () => {
  const testOf = (n) =>
    `require('node:test')('reaches ${n}', () => require('assert').ok(require('../src/count.js') >= ${n}));\n`;
  const { project, editor } = await night({
    files: {
      'package.json': '{ "scripts": { "test": "node --test" } }',
      'src/count.js': 'module.exports = 1;',
      'test/one.test.js': testOf(1),
      'test/two.test.js': testOf(2),
      'test/three.test.js': testOf(3),
    },
    terms: 'pawl contract --until "npm test" --edits test/three.test.js --way-out "Never"; npm test',
  });
  project.write({ 'test/two.test.js': testOf(1) });
  expect(editor.next().missing[0]).toContain('Must not change: test/two.test.js');
  project.write({ 'test/two.test.js': testOf(2), 'src/count.js': 'module.exports = 2;' });
  project.git('rm', '-q', 'test/three.test.js');
  await editor.shell('npm test');
  expect(editor.next().missing[0]).toContain('runs 1 test fewer');
  project.write({
    'test/three.test.js': testOf(3),
    'test/zero.test.js': testOf(0),
    'src/count.js': 'module.exports = 3;',
  });
  await editor.shell('npm test');
  expect(editor.next().step.id).toBe('review');
});
