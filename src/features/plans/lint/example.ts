import { fenced } from '../../../lib/text/brief-text';

/** A step that shows this JavaScript. */
export const codeStep = (code: string, title = 'Implement it'): string =>
  `- [ ] **Step 1: ${title}**\n\n${fenced(code, 'js')}`;

interface Parts {
  readonly id?: number;
  readonly title?: string;
  readonly files?: string;
  readonly check?: string;
}

export const PRICE_CODE = codeStep('export const parsePrice = (text) => Math.round(Number(text) * 100);');

/** A task around the step that a rule's page is about. */
export const exampleTask = (
  step: string,
  {
    id = 1,
    title = 'Parse prices',
    files = '- Create: `src/price.js`',
    check = 'Run: `npm test`\nExpected: PASS',
  }: Parts = {},
): string =>
  `${[`### Task ${id}: ${title}`, files && `**Files:**\n${files}`, step, check && `- [ ] **Step 2: Check it**\n\n${check}`].filter(Boolean).join('\n\n')}\n`;
