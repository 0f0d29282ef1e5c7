import { expect, test } from 'vitest';
import { withoutRuntimeFrames } from '../../src/lib/text/excerpt.ts';

test("a trace keeps the project's frames and loses Node's own", () => {
  const own = 'Error: 3 == 5\n    at total (/shop/node:cart.js:1:19)\n';
  const runtime =
    '    at Module.load (node:internal/modules/cjs/loader:1266:32)\n    at node:internal/main/run:2:4 {\n';
  expect(withoutRuntimeFrames(`${own}${runtime}  actual: 3\n}`)).toBe(`${own}{\n  actual: 3\n}`);
});
