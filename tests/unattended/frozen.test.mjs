import { expect, test } from 'vitest';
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
