import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { claudeEditor } from '../support/claude-editor.mjs';
import { dispatch, pass, sourceCode, sourceFile, testCode, testFile } from '../support/plans.mjs';
import { makeProject, PLUGIN } from '../support/project.mjs';

const words = (text) => text.trim().split(/\s+/);

const WORKFLOW = words(`using-pawl brainstorming writing-plans using-git-worktrees subagent-driven-development
  executing-plans dispatching-parallel-agents test-driven-development systematic-debugging
  verification-before-completion requesting-code-review receiving-code-review finishing-a-development-branch
  writing-skills`);
const LISTED = words(`brainstorming planning-with-files poteto-mode subagent-driven-development systematic-debugging
  test-driven-development writing-plans`);
const PLAYBOOKS = words(`investigation runtime-forensics trace-forensics bug-fix feature refactoring perf-issue
  hillclimb prototype visual-parity authoring-a-skill eval opening-a-pr babysit shipping multi-phase-plan
  autonomous-run open-order orchestrate autopilot-full autopilot-stack session-pickup pause-safely worktree-cleanup`);

function read(path) {
  const [, front, body] = readFileSync(join(PLUGIN, path), 'utf8').match(/^---\n(.*?)\n---\n(.*)/s);
  return { ...parse(front), body: body.trim() };
}
const skill = (name) => read(`skills/${name}/SKILL.md`);
const example = (text) => text.match(/^(`{3,})markdown\n(.*?)^\1$/ms)[2];
const PLAN = example(skill('writing-plans').body);

async function session(playbook, files) {
  const project = makeProject(files);
  const editor = claudeEditor(project);
  await editor.start();
  await editor.shell(`pawl start ${playbook} "Coupons"`);
  return { project, editor, at: () => editor.next().step?.id };
}

describe('the workflow skills', () => {
  test('all 14 print through pawl show', () => {
    const { code, out } = makeProject().pawl(['show', ...WORKFLOW]);
    expect(code).toBe(0);
    expect(WORKFLOW).toHaveLength(14);
    expect(out.trim()).toBe(WORKFLOW.map((name) => skill(name).body).join('\n\n'));
  });

  test("the bootstrap is short, puts the user first, and answers to its namesake's name", () => {
    const { body } = skill('using-pawl');
    expect(body).toMatch(/^The user's instructions win.*`pawl check`.*`pawl start .*`brainstorming`.*`poteto-mode`/s);
    expect(Buffer.byteLength(body)).toBeLessThanOrEqual(850);
    expect(makeProject().pawl('show using-superpowers').out.trim()).toBe(body);
  });

  test('only the skills that must fire by themselves are listed, each with a short trigger', () => {
    const listed = readdirSync(join(PLUGIN, 'skills'))
      .map(skill)
      .filter((each) => !each['disable-model-invocation']);
    const names = listed.map(({ name }) => name);
    expect(LISTED).toEqual(expect.arrayContaining(names));
    expect(names).toEqual(expect.arrayContaining(LISTED.filter((name) => name !== 'planning-with-files')));
    for (const { name, description, 'allowed-tools': tools } of listed) {
      expect(description, name).toMatch(/^Use /);
      expect(Buffer.byteLength(description), name).toBeLessThanOrEqual(135);
      expect(tools, name).toBeUndefined();
    }
  });

  test('poteto-mode takes a goal, and its table names every playbook', () => {
    const { body } = skill('poteto-mode');
    const cells = body
      .split('\n## ')[0]
      .match(/(?<=^\|[^|]+\|).*(?=\|$)/gm)
      .slice(2);
    const names = cells.flatMap((cell) => words(cell.replace(/\(.*?\)|;/g, '')));
    expect(names.toSorted()).toEqual(PLAYBOOKS.toSorted());
    expect(body).toContain('$ARGUMENTS');
    for (const file of readdirSync(join(PLUGIN, 'principles'))) expect(body).toContain(file.replace('.md', ''));
  });

  test('every skill, playbook and principle is reached from the bootstrap or a listed skill, unless only users type it', () => {
    const TYPED = words(`approve grant waive on off status setup-pawl
      plan pwf setup-pstack plan-attest plan-doctor plan-goal plan-loop`);
    const entries = JSON.parse(readFileSync(join(PLUGIN, 'dist/catalog.json'), 'utf8'));
    const reached = new Set(['using-pawl', ...LISTED, 'implementer', 'reviewer', 'explorer']);
    for (const name of reached) {
      for (const { body } of entries.filter((entry) => entry.name === name)) {
        const commands = body.match(/(?<=`pawl (show|start) )[^`]+/g) ?? [];
        const table = name === 'poteto-mode' ? body.match(/(?<=^\|[^|\n]+\|).*/gm) : [];
        for (const word of [...commands, ...table].join(' ').split(/[^\w/-]+/)) reached.add(word);
      }
    }
    const wanted = entries.filter(({ kind, name }) => kind !== 'reference' && !TYPED.includes(name));
    expect(wanted.map(({ name }) => name).filter((name) => !reached.has(name))).toEqual([]);
  });

  test("a skill's own keys are strings under metadata, and no text holds a shell line that a host would show raw", () => {
    for (const name of readdirSync(join(PLUGIN, 'skills'))) {
      const { triggers, aliases, includes, metadata = {}, body } = skill(name);
      expect([triggers, aliases, includes].filter(Boolean), name).toEqual([]);
      for (const value of Object.values(metadata)) expect(value, name).toBeTypeOf('string');
      expect(body, name).not.toMatch(/(^|\s)!`/);
    }
  });
});

describe('the example plans', () => {
  test.each([
    ['writing-plans', PLAN],
    ['multi-phase-plan', example(read('playbooks/multi-phase-plan.md').body)],
  ])('the one in %s lints without an error', (_, plan) => {
    const project = makeProject({ 'docs/plans/coupons.md': plan, 'src/coupon.ts': '', 'test/coupon.test.ts': '' });
    const [{ tasks, findings }] = project.json('lint docs/plans/coupons.md').files;
    expect(tasks).toHaveLength(1);
    expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  });
});

describe('the flows', () => {
  test('brainstorming goes from one approval to the example plan, whose own code completes it', async () => {
    const { editor, at } = await session('brainstorming', { 'package.json': '{"scripts":{"test":"node --test"}}' });
    await editor.shell('pawl done "A pure function over integer cents."');
    await editor.write('docs/specs/2026-03-02-coupons.md', '# Coupons\n\n- R1: 10% off 999 cents leaves 900.\n');
    expect(editor.next()).toMatchObject({ state: 'waiting', step: { id: 'write-the-spec' } });
    await editor.prompt('/pawl:approve');
    expect(at()).toBe('plan');
    await editor.write('docs/plans/coupons.md', PLAN);
    expect(editor.next().state).toBe('complete');

    await editor.shell('pawl start docs/plans/coupons.md --inline');
    const [failing, stub, code, commit] = [...PLAN.matchAll(/^```\w+\n(.*?)^```$/gms)].map((match) => match[1]);
    await editor.write('test/coupon.test.js', failing);
    await editor.write('src/coupon.js', stub);
    expect((await editor.shell('node --test test/coupon.test.js')).output).toContain('999 !== 900');
    await editor.write('src/coupon.js', code);
    for (const line of [commit, 'pawl check']) await editor.shell(line);
    await dispatch(editor, pass);
    expect(editor.next().state).toBe('complete');
  });

  test.each([
    ['bug-fix', 'reproduce:note failing-test:red fix:green review:review'],
    ['feature', 'shape-it:note failing-test:red build:green use-it:note review:review'],
    ['brainstorming-small', 'design:note design:approve build:red build:green review:review'],
    ['refactoring', 'pin-the-behaviour:green pin-the-behaviour:note reshape:note review:review'],
  ])('%s shows each step in turn, and completes', async (name, route) => {
    const { editor, at } = await session(name);
    const check = async (path, text) => {
      await editor.write(path, text);
      await editor.shell('pawl check');
    };
    const acts = {
      note: () => editor.shell('pawl done "What was found."'),
      approve: () => editor.prompt('/pawl:approve'),
      red: () => check(testFile(1), testCode(1)),
      green: () => check(sourceFile(1), sourceCode(1)),
      review: () => dispatch(editor, pass),
    };
    for (const [step, act] of words(route).map((pair) => pair.split(':'))) {
      expect(at()).toBe(step);
      await acts[act]();
    }
    expect(editor.next().state).toBe('complete');
  });

  test('a bug fix needs no command but the start, a chained note and two checks', async () => {
    const { editor, at } = await session('bug-fix');
    await editor.write(testFile(1), testCode(1));
    const { output } = await editor.shell('pawl check --done "The function is missing."');
    expect(output).toContain('Make the smallest change');
    await editor.write(sourceFile(1), sourceCode(1));
    await editor.shell('pawl check');
    expect(at()).toBe('review');
    await dispatch(editor, pass);
    expect(editor.next().state).toBe('complete');
  });

  test.each(['investigation', 'runtime-forensics', 'trace-forensics', 'prototype'])(
    '%s does not end while code is changed',
    (name) => {
      const project = makeProject();
      const { steps } = project.json(['start', name, 'Why?']);
      project.write({ 'probe.js': 'console.log(1);\n' });
      for (let n = 1; n < steps.length; n++) project.pawl(['done', 'What was found.']);
      expect(project.json('next').missing.join()).toContain('probe.js');
      project.git('clean', '-qf', 'probe.js');
      expect(project.json('next').state).toBe('complete');
    },
  );
});
