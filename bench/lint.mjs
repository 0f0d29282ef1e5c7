import { planText, taskText } from '../tests/support/plans.mjs';
import { makeProject, PAWL } from '../tests/support/project.mjs';
import { nodeStarts, round } from './timing.mjs';

const F = '```';

/** A task as long and as varied as those of real plans: prose, an interface, and both parsed languages. */
const richTask = (n) => `${taskText(n)}
**Interfaces:**
- Produces: \`loadOrder${n}(id: string): Promise<Order${n}>\`

- [ ] **Step 6: Add the loader**

Append to \`src/f${n}.js\`. It reads one order from the store, and leaves the cache as it is when the order is missing,
so that a second request for the same id does not reach the database again.

${F}ts
export interface Order${n} { id: string; lines: { price: number; count: number }[] }
export async function loadOrder${n}(id: string, store: Map<string, Order${n}>): Promise<number> {
  const order = store.get(id);
  if (!order) throw new Error(\`No order \${id}\`);
  // Prices are in cents.
  return order.lines.reduce((sum, { price, count }) => sum + price * count, 0);
}
${F}

${F}python
def test_total_${n}(tmp_path):
    lines = [{"price": price, "count": 2} for price in range(${n})]
    assert sum(line["price"] * line["count"] for line in lines) == ${n * (n - 1)}
${F}

Run: \`npm test -- f${n}\`
Expected: PASS
`;

/** As large as the largest public plan measured, with four times its tasks. Set PAWL_BENCH_PLAN to time a real one too. */
const largePlan = () => `# Orders\n\n${Array.from({ length: 50 }, (_, n) => richTask(n + 1)).join('\n')}`;

export async function measure() {
  const project = makeProject({ 'large.md': largePlan(), '100.md': planText(100), '1000.md': planText(1000) });
  const lint = (path, rounds) => nodeStarts([PAWL, 'lint', path], { cwd: project.root, env: project.env, rounds });
  const [large, hundred, thousand] = [lint('large.md', 21), lint('100.md', 5), lint('1000.md', 5)];
  const real = process.env.PAWL_BENCH_PLAN;
  return [
    ...(real
      ? [{ measure: 'lint, the given plan', value: lint(real, 21).starts, unit: 'empty Node starts', limit: 4 }]
      : []),
    { measure: 'lint, a generated plan of 65 KB and 50 tasks', value: large.starts, unit: 'empty Node starts' },
    {
      measure: 'lint, 1,000 tasks against 100',
      value: round(thousand.starts / hundred.starts),
      unit: 'times',
      limit: 10,
    },
    { measure: 'lint, 1,000 tasks, peak memory', value: thousand.megabytes, unit: 'MB', limit: 250 },
  ];
}
