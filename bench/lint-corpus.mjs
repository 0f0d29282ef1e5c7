// node bench/lint-corpus.mjs FOLDER [RULE]: scores the linter on FOLDER/plans against FOLDER/labels.json.
// With RULE (or `error`), it prints those findings for reading.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { fromSource } from '../tests/support/from-source.mjs';

function score(folder, shown) {
  const { lintDocument } = fromSource('src/features/plans/io/lint.ts');
  const labels = JSON.parse(readFileSync(join(folder, 'labels.json'), 'utf8'));
  const totals = {};
  const add = (name, n = 1) => {
    totals[name] = (totals[name] ?? 0) + Number(n);
  };
  for (const [name, { taskLines, taskIds, lines, missedByGrep = [] }] of Object.entries(labels.plans)) {
    const text = readFileSync(join(folder, 'plans', name), 'utf8');
    const { tasks, findings } = lintDocument(
      { path: name, text, root: join(folder, 'plans'), settings: { requireCode: false } },
      'plan',
    );
    const found = taskLines.filter((line, n) => tasks.some((task) => task.line === line && task.id === taskIds[n]));
    add('plans');
    add(
      'plans blocked',
      findings.some(({ severity }) => severity === 'error'),
    );
    add('tasks', taskLines.length);
    add('tasks found', found.length);
    add('tasks invented', tasks.length - found.length);
    for (const { line, verdict } of [...lines, ...missedByGrep]) {
      const here = findings.filter(
        (each) => each.rule.startsWith('placeholder/') && each.line <= line && line <= each.endLine,
      );
      const isError = here.some(({ severity }) => severity === 'error');
      add(`${verdict} lines`);
      add(`${verdict} lines with a finding`, here.length > 0);
      add(`${verdict} lines with an error`, isError);
      if (
        shown === 'labels' &&
        (verdict === 'placeholder' ? here.length === 0 : verdict === 'innocent' && here.length > 0)
      )
        console.log(`${name}:${line} ${verdict} ${here.map(({ rule, severity }) => `${severity} ${rule}`)}`);
    }
    for (const { rule, severity, line, message } of findings) {
      add(`${severity} ${rule}`);
      if (shown && (rule.includes(shown) || severity === shown))
        console.log(`${name}:${line} ${severity} ${rule} ${message}`);
    }
  }
  return Object.entries(totals).sort();
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  for (const [name, total] of score(process.argv[2], process.argv[3])) console.log(`${total}\t${name}`);
