import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, PLUGIN } from '../support/project.mjs';

const read = (path) => readFileSync(join(PLUGIN, path), 'utf8');
const markdownIn = (...folders) =>
  folders.flatMap((folder) =>
    readdirSync(join(PLUGIN, folder), { recursive: true })
      .filter((name) => name.endsWith('.md'))
      .map((name) => join(folder, name)),
  );
const manual = ['README.md', 'CONTRIBUTING.md', 'CHANGELOG.md', ...markdownIn('docs')];

test('the reference pages are fresh', () => {
  const pages = createRequire(import.meta.url)('../../scripts/reference.cjs').pages();
  expect(Object.keys(pages).filter((path) => !existsSync(join(PLUGIN, path)) || read(path) !== pages[path])).toEqual(
    [],
  );
});

test('every link in the manual resolves', () => {
  const broken = manual.flatMap((path) =>
    [
      ...read(path)
        .replace(/^(`{3,}).*?^\1$|`[^`\n]*`/gms, '')
        .matchAll(/\]\((?!https?:|#)([^)#]+)/g),
    ]
      .filter(([, link]) => !existsSync(join(PLUGIN, dirname(path), link)))
      .map(([, link]) => `${path}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('every command and option that the manual or the content names exists', () => {
  const { commands } = makeProject().json('--help');
  const options = new Map(
    commands.map(({ name, options = {} }) => [
      name,
      ['json', 'run', 'help', ...Object.keys(options).map((key) => key.split(' ')[0])],
    ]),
  );
  const unknown = [...manual, ...markdownIn('skills', 'playbooks', 'principles', 'agents')].flatMap((path) =>
    [...read(path).matchAll(/(?:`|^|\$ )pawl ([a-z][a-z-]*)([^`\n]*)/gm)].flatMap(([, name, rest]) => {
      const own = rest.replace(/"[^"]*"|'[^']*'/g, '').split(/ -- | && | \| /)[0];
      const used = [...own.matchAll(/ \[?--([a-z-]+)/g)].map(([, option]) => option);
      return options.has(name)
        ? used.filter((option) => !options.get(name).includes(option)).map((option) => `${path}: ${name} --${option}`)
        : [`${path}: ${name}`];
    }),
  );
  expect(unknown).toEqual([]);
});

// A block marked `sh` that holds only pawl commands is run, in order, after any block marked `file=PATH` is saved.
const blocksOf = (path) => [...read(path).matchAll(/^```(\w+)(?: file=(\S+))?\n(.*?)^```$/gms)];
const isRunnable = ([, language, , code]) => language === 'sh' && /^(pawl .*\n)+$/.test(code);

test.each(['docs/getting-started.md', 'docs/writing-a-playbook.md'])('the commands in %s work', (path) => {
  const project = makeProject();
  expect(blocksOf(path).filter(isRunnable).length).toBeGreaterThan(0);
  for (const block of blocksOf(path)) {
    const [, , file, code] = block;
    if (file) project.write({ [file]: code });
    for (const line of isRunnable(block) ? code.trim().split('\n') : []) {
      const { code: exit, all } = project.run('bash', ['-c', line]);
      expect(exit, `${line}\n${all}`).toBe(0);
    }
  }
});

test('every command has help, and takes --json', () => {
  const project = makeProject();
  for (const { name } of project.json('--help').commands)
    expect(project.json([name, '--help']).usage).toContain(`Usage: pawl ${name}`);
});
