import { fence, taskWith, titled } from './documents.mjs';

const FIRST = taskWith(
  titled(
    'Implement',
    fence(
      'js',
      'export function parsePrice(text) {\n  return Number(text);\n}\nexport class CartStore {\n  clearItems() { this.items = []; }\n}',
    ),
  ),
  { id: 1, files: '- Create: `src/price.js`' },
);

/**
 * Plants each wording in an otherwise clean plan. A line is `RULE|FORM|WORDING`, under a line `#LANGUAGE`. The form is
 * `t` for a step's title, `b` for its body, or the language of a code block, in which ⏎ ends a line. The rule `none`
 * marks an innocent wording.
 */
export function plantedIn(text) {
  let language;
  return text.split('\n').flatMap((line) => {
    if (line.startsWith('#')) language = line.slice(1);
    const [, rule, form, wording] = line.match(/^([\w-]+)\|(\w+)\|(.*)/) ?? [];
    if (!rule) return [];
    const content = wording.replaceAll('⏎', '\n');
    const step =
      form === 't'
        ? titled(content)
        : form === 'b'
          ? titled('Finish the module', content)
          : titled(rule === 'test-without-code' ? 'Write the test' : 'Implement', fence(form, content));
    return [
      { language, rule, wording, plan: `${FIRST}\n${taskWith(step)}`, blocks: /^(marker|vague|test|cross)/.test(rule) },
    ];
  });
}
