import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { claudeEditor } from '../support/claude-editor.mjs';
import { makeProject, NODE_PROJECT, PLUGIN } from '../support/project.mjs';

const words = (text) => text.trim().split(/\s+/);

const PRINCIPLES = {
  core: words(`attack-the-premise build-the-lever exhaust-the-design-space experience-first foundational-thinking
    laziness-protocol minimize-reader-load outcome-oriented-execution redesign-from-first-principles
    subtract-before-you-add`),
  architecture: words(`boundary-discipline make-operations-idempotent migrate-callers-then-delete-legacy-apis
    model-the-domain separate-before-serializing-shared-state type-system-discipline`),
  verification: words(`explain-the-number fix-root-causes prove-it-works sequence-verifiable-units
    test-behavior-not-implementation`),
  delegation: words('guard-the-context-window never-block-on-the-human'),
  meta: ['encode-lessons-in-structure'],
};

const SKILLS = words(`figure-it-out how why teach architect arena swarm interrogate blast-radius show-me-your-work
  ketchup reflect correct recall tdd benchmark-checklist create-verification-skill maintain-verification-skill
  no-comments unslop technical-writing typescript-best-practices automate-me bro setup-pawl`);

const VENDOR_MODEL =
  /\b(haiku|sonnet|opus|fable|gemini|grok|llama|mistral|deepseek|qwen|kimi|gpt|o[134]-(mini|pro)|(claude|composer)[- ]\d)\b/i;

const markdownIn = (folder) =>
  readdirSync(join(PLUGIN, folder), { recursive: true })
    .filter((path) => path.endsWith('.md'))
    .map((path) => join(folder, path));
const source = (path) => readFileSync(join(PLUGIN, path), 'utf8');
const bodyOf = (path) =>
  source(path)
    .replace(/^---\n.*?\n---\n/s, '')
    .trim();

describe('pawl show', () => {
  test('the index lists the 24 principles by group, one line each', () => {
    const lines = makeProject().pawl('show principles').out.trim().split('\n');
    expect(lines.map((line) => line.replace(/^- ([a-z-]+): \S.*/, '$1'))).toEqual(
      Object.entries(PRINCIPLES).flatMap(([group, names]) => [`${group}:`, ...names]),
    );
    expect(Object.values(PRINCIPLES).map((names) => names.length)).toEqual([10, 6, 5, 2, 1]);
  });

  const sideFiles = SKILLS.flatMap((skill) =>
    readdirSync(join(PLUGIN, 'skills', skill))
      .filter((file) => file !== 'SKILL.md')
      .map((file) => `${skill}/${file.replace(/\.md$/, '')}`),
  );

  test.each([
    ['principle', Object.values(PRINCIPLES).flat(), (name) => `principles/${name}.md`],
    ['skill', SKILLS, (name) => `skills/${name}/SKILL.md`],
    ['side file', sideFiles, (name) => `skills/${name}.md`],
  ])('prints every %s whole', (_kind, names, pathOf) => {
    const { code, out } = makeProject().pawl(['show', ...names]);
    expect(code).toBe(0);
    expect(out.trim()).toBe(names.map((name) => bodyOf(pathOf(name))).join('\n\n'));
  });

  test('every side file is named by a skill', () => {
    const skills = SKILLS.map((name) => source(`skills/${name}/SKILL.md`)).join('\n');
    expect(sideFiles.filter((name) => !skills.includes(`pawl show ${name}`))).toEqual([]);
  });
});

test("no skill, playbook or principle names a vendor's model", () => {
  const named = ['skills', 'playbooks', 'principles']
    .flatMap(markdownIn)
    .flatMap((path) => (VENDOR_MODEL.test(source(path)) ? [`${path}: ${source(path).match(VENDOR_MODEL)[0]}`] : []));
  expect(named).toEqual([]);
});

test("figure-it-out's example playbook lints clean, and its gates lead to a complete run", async () => {
  const path = '.pawl/playbooks/replace-dates.md';
  const own = makeProject({ ...NODE_PROJECT, 'dates.js': "exports.library = 'old';\n" });
  own.write({ [path]: source('skills/figure-it-out/SKILL.md').match(/```markdown\n(.*?)```/s)[1] });
  expect(own.json(['lint', '--kind', 'playbook', path]).files[0].findings).toEqual([]);

  const editor = claudeEditor(own);
  const stepAfter = async (...commands) => {
    for (const command of commands) await editor.shell(command);
    return editor.next().step?.id;
  };
  await editor.start();
  expect(await stepAfter('pawl start replace-dates', 'pawl done "41 call sites"')).toBe('agree-the-frame');
  await editor.prompt('/pawl:approve');

  await editor.write('test/invoices.golden', '// 1 March\n');
  expect(await stepAfter('pawl freeze test/invoices.golden', 'pawl check')).toBe('move-time-zones-the-riskiest-part');
  await editor.write('test/invoices.golden', '// 2 March\n');
  expect(await stepAfter('pawl check', 'pawl done VERIFIED')).toBe('move-time-zones-the-riskiest-part');
  await editor.write('test/invoices.golden', '// 1 March\n');
  expect(await stepAfter('pawl check', 'pawl next')).toBe('ban-the-old-library');

  await editor.write('test/ban.test.js', "require('assert').equal(require('../dates').library, 'new');\n");
  expect(await stepAfter('pawl check')).toBe('move-the-rest-and-prove-the-whole');
  await editor.write('dates.js', "exports.library = 'new';\n");
  await stepAfter('pawl check', 'git add -A', 'git commit -qm Replace', 'pawl done VERIFIED', 'pawl check');
  await editor.agent(editor.next().dispatch, () => 'VERDICT: pass');
  expect(editor.json('status').state).toBe('complete');
});
