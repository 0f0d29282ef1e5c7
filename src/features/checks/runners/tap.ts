import { Parser, type Result } from 'tap-parser';
import type { Found, Report } from './runner';

export function readTap(lines: Iterable<string>): Report {
  const tests: Found[] = [];
  const follow = (parser: Parser, path: () => string[]): void => {
    let before: number | undefined;
    parser.on('child', (child: Parser) => {
      before = tests.length;
      follow(child, () => [...path(), child.name].filter(Boolean));
    });
    parser.on('assert', ({ ok, name, id, skip, todo, diag }: Result) => {
      const inner = before === undefined ? [] : tests.slice(before);
      before = undefined;
      if (inner.length > 0 && (ok || inner.some((test) => test.status === 'failed'))) return;
      const status = skip || todo ? 'skipped' : ok ? 'passed' : 'failed';
      const failure = ok || !diag ? '' : JSON.stringify(diag, undefined, 1);
      tests.push({ file: '', name: [...path(), name || String(id)].join(' > '), status, failure });
    });
  };
  // A script may print several documents, one after another.
  let [parser, whole] = [undefined as Parser | undefined, true];
  let [hasVersion, first] = [false, 0];
  const end = (): void => {
    if (!parser) return;
    parser.end();
    // With neither a version nor a plan, it was some other output that began with "ok".
    if (!hasVersion && parser.planStart < 0) return void tests.splice(first);
    whole &&= !parser.bailedOut && parser.planStart >= 0 && parser.count === parser.planEnd - parser.planStart + 1;
  };
  for (const line of lines) {
    const isNext =
      line.startsWith('TAP version') || (/^(1\.\.\d|(not )?ok 1\b)/.test(line) && parser?.count && parser.planEnd >= 0);
    if (isNext || (!parser && /^(1\.\.\d|(not )?ok\b)/.test(line))) {
      end();
      [parser, hasVersion, first] = [new Parser(), line.startsWith('TAP'), tests.length];
      follow(parser, () => []);
    }
    parser?.write(`${line}\n`);
  }
  end();
  return { tests, whole };
}
