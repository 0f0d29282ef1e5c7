import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pawlWith } from '../panel/api.mjs';
import { makeProject, PLUGIN } from '../support/project.mjs';

test("in a project with no cases, Pawl's own all run, and each automatic skill has both of its cases", async () => {
  const answer = (body) => {
    const labels = body.output_config?.format.schema.required;
    return labels
      ? JSON.stringify(Object.fromEntries(labels.map((label) => [label, { reason: '', pass: false }])))
      : 'No.';
  };
  const { json, requests } = await pawlWith(answer, makeProject(), 'eval --json --runs 1');
  expect([json.complete, json.warnings]).toEqual([true, []]);
  expect(json.cases.filter(({ skill, name }) => !name.startsWith(skill))).toEqual([]);

  const automatic = readdirSync(join(PLUGIN, 'skills')).filter(
    (name) => !/^disable-model-invocation: true/m.test(readFileSync(join(PLUGIN, 'skills', name, 'SKILL.md'), 'utf8')),
  );
  // A model that never loads a skill fails each case where it should, and passes each near miss.
  const concluded = (conclusion) => json.cases.filter((each) => each.conclusion === conclusion).map(({ name }) => name);
  expect(concluded('misfires').sort()).toEqual(automatic.map((name) => `${name}-fires`).sort());
  expect(concluded('fires').sort()).toEqual(automatic.map((name) => `${name}-stays-out`).sort());
  expect(concluded('no-better')).toHaveLength(8);
  expect(JSON.stringify(requests)).toContain("The user's instructions win");
});
