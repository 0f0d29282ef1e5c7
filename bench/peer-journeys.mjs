import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { tokens } from './timing.mjs';

const skills = (...names) => names.map((name) => `skills/${name}/SKILL.md`);
const [IMPLEMENTER, REVIEWER] = ['implementer-prompt', 'task-reviewer-prompt'].map(
  (name) => `skills/subagent-driven-development/${name}.md`,
);
const FINAL = 'skills/requesting-code-review/code-reviewer.md';

/** The files that each peer's own instructions have the model load, once each. A peer has no runtime output to add. */
const JOURNEYS = [
  {
    name: 'idea to merge',
    controller: [
      ...skills(
        'brainstorming',
        'writing-plans',
        'using-git-worktrees',
        'subagent-driven-development',
        'finishing-a-development-branch',
      ),
      ...[IMPLEMENTER, REVIEWER, FINAL],
    ],
    prompts: [...Array(5).fill(IMPLEMENTER), ...Array(5).fill(REVIEWER), FINAL],
  },
  {
    name: 'bug fix',
    controller: [
      ...skills('poteto-mode'),
      ...['bug-fix', 'opening-a-pr'].map((name) => `skills/poteto-mode/playbooks/${name}.md`),
      ...skills(
        ...['fix-root-causes', 'prove-it-works', 'sequence-verifiable-units', 'model-the-domain'].map(
          (name) => `principle-${name}`,
        ),
      ),
    ],
    prompts: [],
  },
];

export function peerJourneys(peer, alwaysOnTokens) {
  const read = (path) => readFileSync(join(peer, path), 'utf8').replace(/^---\n.*?\n---\n/s, '');
  const total = (paths, part) => paths.reduce((sum, path) => sum + tokens(part(read(path))), 0);
  // A subagent is sent the template's first fenced block.
  const template = (text) => text.match(/^```\n(.*?)^```$/ms)?.[1] ?? text;
  return JOURNEYS.filter(({ controller }) => controller.every((path) => existsSync(join(peer, path)))).flatMap(
    ({ name, controller, prompts }) => {
      const own = alwaysOnTokens + total(controller, String);
      const row = (who, value) => ({ measure: `${basename(peer)}: ${name}${who}`, value, unit: 'tokens' });
      return prompts.length > 0
        ? [row(', controller', own), row(', all agents', own + total(prompts, template))]
        : [row('', own)];
    },
  );
}
