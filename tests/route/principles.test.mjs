import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { principlesCited, principlesInvoked } from '../../src/features/routing/principles.ts';
import { prompted } from '../process/session.mjs';
import { PLUGIN } from '../support/project.mjs';

const catalog = { entries: JSON.parse(readFileSync(join(PLUGIN, 'dist/catalog.json'), 'utf8')) };
const principles = catalog.entries.filter(({ kind }) => kind === 'principle');
const names = (entries) => entries.map(({ name }) => name);

test.each(names(principles))('%s is heard however its name is said', (name) => {
  const words = name.replaceAll('-', ' ');
  const prompts = [words, `Remember: ${words}.`, `apply ${words} here`, `use the ${words} principle`, `do ${name} now`];
  for (const prompt of [...prompts, `${words} 원칙대로 해줘`, `Tidy the cart, and ${words.toUpperCase()} when you do`])
    expect(names(principlesInvoked(prompt, catalog)), prompt).toEqual([name]);
  for (const reply of [`Per ${name}, I cut it.`, `**${words}** decided it.`, `The ${words} principle applies.`])
    expect(names(principlesCited(reply, catalog)), reply).toEqual([name]);
});

test.each([
  'I want the mobile experience first, then billing',
  'can you explain the number 42 in the config',
  'how does it work, and why?',
  'we model the domain name as a string',
  'build the lever component for the slot machine',
  'I ran the suite to prove it works on Windows.',
  'open principles/laziness-protocol.md',
  'subtract the discount before you add the tax',
])('%j names none', (text) => {
  expect([...principlesInvoked(text, catalog), ...principlesCited(text, catalog)]).toEqual([]);
});

test('a named principle reaches the model once per context, and may then be cited', async () => {
  const { editor, answer } = await prompted('subtract before you add');
  expect(answer.context).toContain(principles.find(({ name }) => name === 'subtract-before-you-add').body);
  expect((await editor.prompt('더하기 전에 빼자')).context).toBe('');
  await editor.start('compact');
  expect((await editor.stop({ last_assistant_message: 'Per subtract-before-you-add.' })).notice).toBe('');
  expect((await editor.prompt('더하기 전에 빼자')).context).toContain('The principle subtract-before-you-add:');
});

test('an unread citation is shown to the user and holds nothing', async () => {
  const { editor } = await prompted('hello');
  const reply = { last_assistant_message: 'Following Fix Root Causes and laziness-protocol, I changed nothing.' };
  await editor.shell('pawl show principles laziness-protocol');
  expect(await editor.stop(reply)).toMatchObject({
    hold: '',
    notice: 'Pawl: the reply cites fix-root-causes, which the agent has not read in this session.',
  });
  await editor.prompt('read it');
  await editor.shell('env -u CLAUDE_CODE_SESSION_ID pawl show fix-root-causes');
  expect((await editor.stop(reply)).notice).toBe('');
});
