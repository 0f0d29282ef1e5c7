import { readFileSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { planText } from '../support/plans.mjs';
import { makeProject, removeScratch } from '../support/project.mjs';
import { documents, fence, found, lint, taskWith, titled } from './documents.mjs';
import { plantedIn } from './planted.mjs';

afterAll(removeScratch);

const js = (code) => fence('js', code);
const EDIT = { files: '- Modify: `src/total.js`' };
const TEST = { files: '- Test: `test/total.test.js`' };
const placeholders = (...tasks) => found(tasks.join('\n')).filter((each) => !each.includes('plan/'));

test('a clean plan is silent', () => {
  expect(found(planText(3))).toEqual([]);
});

test.each(plantedIn(readFileSync(new URL('fixtures/wordings.txt', import.meta.url), 'utf8')))(
  '$language $rule: $wording',
  ({ rule, plan, blocks }) => {
    const all = found(plan);
    if (rule === 'none') expect(all.filter((each) => each !== 'warning step-without-code')).toEqual([]);
    else if (blocks) expect(all).toContain(`error ${rule}`);
    else expect(all.map((each) => each.split(' ')[1])).toContain(rule);
  },
);

describe('the step is judged, not the line', () => {
  const real = js('export const total = (prices) => prices.reduce((a, b) => a + b, 0);');

  test.each([
    [titled('Add appropriate error handling', real), []],
    [titled('Implement', `Same as Task 1:\n\n${real}`), []],
    [titled('Update `TODO.md`', 'Tick `- [ ] totals`, and delete the "TODO: totals" note.'), []],
    [titled('Implement', `${real}\n\nAdd proper error handling.`), ['error vague']],
    ['Same as Task 1.\n\n- [ ] Commit', ['warning cross-reference']],
    ['- Add appropriate error handling', ['warning vague']],
    [titled('Implement', `${real}\n\nThe rate is TBD.`), ['error marker']],
    [
      titled('Implement', 'Sum with `prices.reduce(add, 0)`. Handle edge cases as needed. Export it as `total`.'),
      ['warning vague'],
    ],
    [titled('Write the test', 'Write a test that `total([1, 2])` returns 3.'), ['warning test-without-code']],
    [
      titled('Implement', js('export function total(prices) {\n  // TODO: currencies\n  return prices.length * 2;\n}')),
      ['warning marker'],
    ],
    [`${titled('Stub it', js('export function total() {\n  // TODO\n}'))}\n\n${titled('Fill it', real)}`, []],
    [
      titled(
        'Implement',
        fence(
          'python',
          'class Base(ABC):\n    @abstractmethod\n    def total(self):\n        raise NotImplementedError',
        ),
      ),
      [],
    ],
    [titled('Implement', fence('python', 'class Priced(Protocol):\n    def total(self) -> int: ...')), []],
    [titled('Implement', js('export const all = [\n  ...[1, 2],\n  "// ... TODO",\n];')), []],
  ])('%s', (step, wanted) => {
    expect(placeholders(taskWith(step))).toEqual(wanted);
  });

  test('nothing outside the tasks is a placeholder, but for a blank in the header', () => {
    const text = `**Tech Stack:** TBD\n\n${taskWith(titled('Implement', real))}\n## Self-review\n\nTBD, TODO: none. Similar to Task 1.\n`;
    expect(placeholders(text)).toEqual(['warning marker']);
  });

  test('a blank command is an error', () => {
    expect(placeholders(taskWith(titled('Implement', `${real}\n\nRun: \`TBD\``)))).toEqual(['error marker']);
  });
});

test.each([
  ["test('adds', () => {});", ['error test-without-code']],
  ["test('adds', () => {\n  expect(true).toBe(true);\n});", ['error test-without-code']],
  ["test('adds', () => {\n  Math.max(1, 2);\n});", ['warning test-without-code']],
  ["test('does not throw', () => {\n  Math.max();\n});", []],
  ["test('adds', () => {\n  const text = `\nat the margin\n`;\n  expect(text).toBeTruthy();\n});", []],
])('the body of %s', (code, wanted) => {
  expect(placeholders(taskWith(titled('Write the test', js(code)), TEST))).toEqual(wanted);
});

test('an elision is fine around an edit, and not in a new file', () => {
  const step = (title, gap) =>
    titled(title, js(`export function total(prices) {\n  ${gap}\n  return prices.length;\n}`));
  expect(placeholders(taskWith(step('Update it', '// ...'), EDIT))).toEqual([]);
  expect(placeholders(taskWith(step('Update it', '// ... more cases'), EDIT))).toEqual(['warning elision']);
  expect(placeholders(taskWith(step('Implement', '// ...')))).toEqual(['error elision']);
  expect(placeholders(taskWith(step('Implement', '// ... move the body from cart.js')))).toEqual([]);
});

describe('a plan that records decisions in place of code', () => {
  const interfaces = '**Interfaces:**\n- Produces: `total(prices: number[]): number`\n\n';
  const tested = titled('Write the test', js("test('adds', () => expect(total([1, 2])).toBe(3));"));
  const implement = '\n\n- [ ] **Step 2: Implement `total`**';

  test('is accepted with exact files, interfaces and a check, and silent with test code too', () => {
    expect(found(taskWith(interfaces + implement))).toEqual(['warning step-without-code']);
    expect(found(taskWith(interfaces + tested + implement))).toEqual([]);
  });

  test('is refused where the setting demands code', () => {
    expect(found(taskWith(interfaces + tested + implement), { requireCode: true })).toEqual([
      'error step-without-code',
    ]);
  });
});

describe('undefined names', () => {
  const messages = (text, options) => lint(text, options).findings.map(({ line, message }) => `${line} ${message}`);

  test('the repository defines a name, and another plan that uses it does not', () => {
    const text = taskWith(titled('Update it', js('const sum = addUp(1);\nshowSum(sum);')), EDIT);
    const { root } = makeProject({
      'src/total.js': '',
      'src/sums.js': 'function addUp() {}\n',
      'docs/plans/a.md': text,
    });
    expect(messages(text, { root })).toEqual(['10 No task, import or file defines `showSum`.']);
  });

  test('a near miss names the task that defines the name', () => {
    const first = taskWith(titled('Implement', fence('python', 'def clear_layers():\n    return 1')), {
      id: 1,
      files: '- Create: `app/layers.py`',
    });
    const second = taskWith(
      titled('Implement', fence('python', 'from app.layers import clear_full_layers\n\nclear_full_layers()')),
      { files: '- Create: `app/main.py`' },
    );
    expect(messages(first + second)).toEqual([
      '25 No task, import or file defines `clear_full_layers`. Task 1 defines `clear_layers`.',
    ]);
  });

  test.each([
    [
      'ts',
      "import fs, { readFile as load } from 'node:fs';\ninterface Cart<T> { lines: Partial<T>[] }\nexport const run = async ({ path, ...rest }: Cart<Date>, [first] = []) => {\n  try { await load(path, first, rest); } catch (error) { console.log(error, fs, /oops/); }\n};",
    ],
    [
      'python',
      'import os.path as paths\n\ndef run(first, *others, limit=3):\n    with open(first) as handle:\n        for index, (key, value) in enumerate(handle):\n            print(index, key, value, sep=paths.sep)\n    return [each for each in others if (size := len(each)) < limit], size',
    ],
    ['go', 'func Run() int { return missingHelper() }'],
  ])('every way to bind a name in %s', (language, code) => {
    expect(placeholders(taskWith(titled('Implement', fence(language, code))))).toEqual([]);
  });
});

test('a file to modify may come from an earlier task, and not from a later one', () => {
  const step = titled('Implement', js('export const one = 1;'));
  expect(found(taskWith(step, { id: 1 }) + taskWith(step, EDIT))).toEqual([]);
  expect(found(taskWith(step, { id: 1, ...EDIT }) + taskWith(step))).toEqual(['warning plan/missing-file']);
});

describe('requirements that no task covers', () => {
  const uncovered = (spec, said, closing = '') => {
    const { root } = makeProject({ 'docs/specs/shop.md': spec }, { init: false });
    const text = `See [the design](../specs/shop.md).\n\n${taskWith(said)}${closing}`;
    const { findings } = lint(text, { root, path: 'docs/plans/shop.md' });
    return findings.flatMap(({ message }) => message.match(/covers requirement (\S+):/)?.[1] ?? []);
  };
  const named = [1, 2, 3, 4, 5].map((n) => `- **FR-00${n}**: Rule ${n}.`).join('\n');
  const listed = '# Shop\n\n## Requirements\n\n1. Totals include shipping.\n2. Coupons expire at midnight.\n';

  test('by id, range and coverage table', () => {
    expect(uncovered(named, 'Covers FR-1 to FR-3.', '## Coverage\n\n- FR-005 → Task 2\n')).toEqual(['FR-004']);
  });

  test('by number, or by their words where the plan cites none', () => {
    expect(uncovered(listed, 'Requirements: 2')).toEqual(['1']);
    expect(uncovered(listed, 'Add `shippingCost` to the total.')).toEqual(['2']);
  });
});

test.each([
  ['The limit is [insert number].', ['error marker']],
  ['| Limit | 未定 |', ['error marker']],
  ['Carts expire [NEEDS CLARIFICATION: when?].', ['error spec/open-question']],
  ['Kept.\n\n## 未解决的问题\n\n- 是否支持退款？', ['error spec/open-question']],
  ['Kept.\n\n## Open questions\n\n- Refunds?\n  - No, not in this version.\n- ~~Coupons?~~\n- [x] Tax?', []],
  ['Why cents? Floats drift. Refunds come later.\n\n## Empty\n\n## Self-review\n\nTBD: none.', ['warning marker']],
])('a spec with %s', (body, wanted) => {
  expect(found(`# Shop\n\n## Carts\n\n${body}\n`, { kind: 'spec' })).toEqual(wanted);
});

test.each([
  ['docs/plans/a.md', '# A\n\nText.', 'plan'],
  ['docs/plans/2027-01-02-shop-design.md', '# A\n\nText.', 'spec'],
  ['docs/x/specs/a.md', `# A\n\n${fence('md', '### Task 1: Quoted')}`, 'spec'],
  ['specs/001-shop/plan.md', '### Task 1: A', 'plan'],
  ['notes.md', '# Shop Design\n\nText.', 'spec'],
  ['.planning/shop/Task_Plan.md', '### Task 1: A', 'task-plan'],
  ['notes.md', '### Phase 1: A\n- **Status:** pending', 'task-plan'],
  ['skills/a/SKILL.md', '', 'skill'],
  ['.pawl/playbooks/a.md', '', 'playbook'],
])('the kind of %s', (path, text, kind) => {
  expect(documents.kindOf(path, text)).toBe(kind);
});

describe('rule pages', () => {
  const pages = Object.entries(documents.rulePages()).filter(([path]) => !path.endsWith('README.md'));

  test('there is one for each placeholder rule', () => {
    expect(pages.filter(([path]) => path.startsWith('docs/rules/placeholder-'))).toHaveLength(7);
  });

  test.each(pages)('%s shows a wrong and a right example', (_, page) => {
    const id = page.match(/^# (.*)/m)[1];
    page.split('## In a spec').forEach((part, n) => {
      const [wrong, right] = ['Wrong', 'Right'].map(
        (name) => part.match(new RegExp(`# ${name}\n\n\`{5}markdown\n([^]*?)\`{5}`))[1],
      );
      const given = [...part.matchAll(/`([^`\n]+)`(?: exists\.|:\n\n`{5}markdown\n([\s\S]*?)`{5})/g)].map(
        ([, path, text]) => [path, text ?? ''],
      );
      const { root } = makeProject(Object.fromEntries(given), { init: false });
      const rules = (text) =>
        lint(text, { root, kind: n > 0 || id.startsWith('spec/') ? 'spec' : 'plan' }).findings.map(({ rule }) => rule);
      expect(rules(wrong)).toContain(id);
      expect(rules(right).filter((rule) => id !== 'plan/oversized' || rule === id)).toEqual([]);
    });
  });
});
