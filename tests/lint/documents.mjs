import { artifactFaults } from '../../src/features/plans/io/artifact.ts';
import { checkPlan, isHostPlan, kindOf, lintDocument } from '../../src/features/plans/io/lint.ts';
import { rulePages } from '../../src/features/plans/lint/rules.ts';

export const documents = { artifactFaults, checkPlan, isHostPlan, kindOf, lintDocument, rulePages };

/** A folder that holds nothing and is in no repository. */
const NOWHERE = '/pawl-no-such-folder';

export const input = (text, { path = 'plan.md', root = NOWHERE, ...settings } = {}) => ({
  ...{ text, path, root },
  settings: { requireCode: false, ...settings },
});
export const lint = (text, { kind = 'plan', ...options } = {}) => documents.lintDocument(input(text, options), kind);
export const read = (text, options) => documents.checkPlan(input(text, options)).plan;
export const found = (text, options) =>
  lint(text, options).findings.map(({ severity, rule }) => `${severity} ${rule.replace('placeholder/', '')}`);

export const fence = (language, code) => `\`\`\`${language}\n${code}\n\`\`\``;

/** A task that is clean but for the step given. */
export const taskWith = (step, { id = 2, files = '- Create: `src/total.js`' } = {}) =>
  `### Task ${id}: Totals\n\n**Files:**\n${files}\n\n${step}\n\n- [ ] **Step 9: Check**\n\nRun: \`npm test\`\nExpected: PASS\n`;
export const titled = (title, body = '') => `- [ ] **Step 1: ${title}**\n\n${body}`;
