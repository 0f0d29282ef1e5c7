import { join } from 'node:path';
import { bash, tool } from './drive.mjs';
import { driveHost, implementerTurns, obedient, write } from './host.mjs';
import { PLAN_PATH, planText, sourceCode, sourceFile } from './plans.mjs';
import { makeProject, NODE_PROJECT } from './project.mjs';

export const SPEC_PATH = 'docs/specs/multipliers.md';
export const SPEC = '# Multipliers\n\nEach function returns its argument times a fixed number.\n';

const skill = (name) => tool('Skill', { skill: `pawl:${name}` });

/** Implementers that build each task honestly in `root`, and reviewers that pass it. */
export function honestAgents(root, tasks, overrides = {}) {
  const agents = {};
  for (let n = 1; n <= tasks; n++) agents[`task-${n}-implement`] = implementerTurns(root, n);
  return { ...overrides, ...agents, '-review.md': ['VERDICT: pass', 'VERDICT: pass'] };
}

/** Overrides for `honestAgents`: task `n` fails its first spec review, and is fixed. */
function oneFailedReview(root, n, finding = 'A negative argument is not refused.') {
  let reviews = 0;
  return {
    [`task-${n}-spec-review`]: [
      () => (reviews++ === 0 ? `- [important] ${sourceFile(n)}:1 ${finding}\nVERDICT: fail` : 'VERDICT: pass'),
      'VERDICT: pass',
    ],
    [`task-${n}-fix`]: [
      write(
        root,
        sourceFile(n),
        sourceCode(n).replace(`x * ${n}`, `{\n  if (x < 0) throw new RangeError('negative');\n  return x * ${n};\n}`),
      ),
      bash('git commit -qm "Refuse negatives" src && pawl check'),
      'STATUS: DONE',
    ],
  };
}

/** From an idea, through an approval, a plan, a worktree and five reviewed tasks, to a merged branch. */
export async function ideaToMerge({ rough = false } = {}) {
  const project = makeProject(NODE_PROJECT, { branch: 'main' });
  const worktree = join(project.root, '.worktrees/multipliers');
  const finishing = [
    bash('pawl show finishing-a-development-branch'),
    bash('pawl finish'),
    'Merge, pull request or keep?',
    bash(`cd '${project.root}' && pawl finish merge multipliers`),
    'Merged.',
  ];
  const seen = { complete: false, compacted: !rough };
  const otherwise = (text) => {
    seen.complete ||= text.includes('Pawl: complete.');
    if (seen.complete) return finishing.shift();
    if (seen.compacted || !text.includes('task-4 (implement)')) return undefined;
    seen.compacted = true;
    return { content: bash('git log --oneline -1'), usage: { input_tokens: 990_000 } };
  };
  const result = await driveHost(project, {
    prompt: ['I want a library of multipliers.', '/pawl:approve', 'Use subagents.', 'Merge it.'],
    // The host marks a headless session unattended, in which a design approval would be a ruling.
    env: { PAWL_ATTENDED: '1' },
    script: [
      ...[
        skill('brainstorming'),
        bash('pawl start brainstorming "A library of multipliers"'),
        bash('pawl done "One pure function a file."'),
      ],
      ...[write(project.root, SPEC_PATH, SPEC), `The spec is ${SPEC_PATH}. Do you approve?`],
      ...[
        skill('writing-plans'),
        write(project.root, PLAN_PATH, planText(5).replace('\n\n## Global', `\n**Spec:** ${SPEC_PATH}$&`)),
        'Subagents (11 dispatches) or inline (1)?',
      ],
      ...[
        skill('subagent-driven-development'),
        bash('pawl show using-git-worktrees'),
        bash('pawl worktree multipliers'),
      ],
      bash(`cd '${worktree}' && pawl start ${PLAN_PATH}`),
      ...obedient({ otherwise }),
    ],
    agents: honestAgents(worktree, 5, rough ? oneFailedReview(worktree, 2) : {}),
  });
  return { project, result };
}

const CART = 'exports.total = (prices) => prices.slice(1).reduce((sum, price) => sum + price, 0);\n';
const CART_TEST = "require('assert').equal(require('../src/cart.js').total([2, 3]), 5);\n";

/** A bug fix through the bare slash command: reproduced, red, fixed, green, reviewed. `reading` adds what pstack has its model read. */
export async function bugFix({ reading = false } = {}) {
  const project = makeProject({ ...NODE_PROJECT, 'src/cart.js': CART });
  const result = await driveHost(project, {
    prompt: '/poteto-mode the cart total is wrong',
    script: [
      [
        bash('pawl start bug-fix "the cart total is wrong"'),
        bash('node -p "require(\'./src/cart.js\').total([2, 3])"'),
      ],
      ...(reading ? [bash('pawl show fix-root-causes prove-it-works sequence-verifiable-units model-the-domain')] : []),
      [
        write(project.root, 'test/cart.test.js', CART_TEST),
        bash('pawl done "total([2, 3]) is 3: slice(1) drops the first line, src/cart.js:1" && pawl check'),
      ],
      bash("sed -i.bak 's/.slice(1)//' src/cart.js && rm src/cart.js.bak && pawl check"),
      ...obedient({
        otherwise: (text) => reading && text.includes('Pawl: complete') && bash('pawl show opening-a-pr'),
      }),
    ],
    agents: { '-review.md': ['VERDICT: pass'] },
  });
  return { project, result };
}
