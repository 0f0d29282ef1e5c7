import type { Gate, Step } from '../../core/ledger/schema';
import { CLOSING_KEY, type GateRule, gate } from '../../core/run/gate';
import { linesOf, type Markdown } from '../../lib/text/markdown';
import { didYouMean } from '../../lib/text/nearest';

export type Report = (rule: string, line: number, message: string, fix: string, severity?: 'error' | 'warning') => void;

const GATES_LINE = /^\s*(?:[-*] )?[*_]*gates?[*_]*\s*[:：][*_]*(.*)/i;
const STEP_BYTES = 2000;

function readGates(text: string, line: number, report: Report, rules: readonly GateRule[]): Gate[] {
  const declarable = rules.filter(({ holds }) => holds).map(({ name }) => name);
  const gates = text.split(/[,，]/).flatMap((part) => {
    const [word = '', ...args] = part.replaceAll('`', '').trim().split(/\s+/);
    const name = word.toLowerCase();
    const known = declarable.find((each) => each === name);
    if (known) return [gate(known, ...args)];
    const fix = `The gates are ${declarable.join(', ')}.`;
    report('content/gate', line, `"${word}" is not a gate.${didYouMean(name, declarable)}`, fix);
    return [];
  });
  if (!gates.some(({ name }) => name === 'review')) return gates;
  // A review is of code that passes, and a failed one is repaired before anything else.
  const others = gates.filter(({ name }) => name !== 'review' && name !== 'green');
  return [gate('repair'), ...others, gate('green'), gate('review', 'final')];
}

/** A step is a heading with a `Gates:` line under it. */
export function readPlaybookSteps(
  markdown: Markdown,
  report: Report,
  rules: readonly GateRule[],
): { intro: string; steps: Step[] } {
  const { lines, headings, bodyLine, inFence } = markdown;
  const gateLines = linesOf(bodyLine, lines.length).filter((n) => !inFence(n) && GATES_LINE.test(lines[n - 1] ?? ''));
  const first = headings.findLast(({ line }) => line < (gateLines[0] ?? 0));
  if (!first) {
    const fix = 'A step is a heading followed by a line such as `Gates: note`.';
    report('content/steps', bodyLine, 'The playbook has no steps.', fix);
    return { intro: '', steps: [] };
  }
  const starts = headings.filter(({ level }) => level === first.level);
  const ids = new Set([CLOSING_KEY]);
  const steps = starts.map((heading, n): Step => {
    const end = starts[n + 1]?.line ?? lines.length + 1;
    const own = gateLines.filter((line) => line > heading.line && line < end);
    const title = heading.text.replace(/^(step )?\d+[.:)]? +/i, '');
    const dashed = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-');
    const slug = dashed.replace(/^-|-$/g, '').slice(0, 40);
    const id = ids.has(slug) || slug === '' ? `${slug}-${n + 1}` : slug;
    ids.add(id);
    const body = lines.slice(heading.line, end - 1).filter((_, at) => !own.includes(heading.line + at + 1));
    const text = body.join('\n').trim();
    if (own.length === 0)
      report(
        'content/gate',
        heading.line,
        `The step "${title}" declares no gate.`,
        'Add a line such as `Gates: note`.',
      );
    if (Buffer.byteLength(text) > STEP_BYTES)
      report('content/budget', heading.line, `The step is over ${STEP_BYTES} bytes.`, 'Split it.');
    const declared = own.map((line) => lines[line - 1]?.match(GATES_LINE)?.[1]).join(',');
    return { key: id, id, kind: 'step', title, text, gates: own[0] ? readGates(declared, own[0], report, rules) : [] };
  });
  const intro = lines.slice(bodyLine - 1, (starts[0]?.line ?? 1) - 1).filter((line) => !line.startsWith('# '));
  return { intro: intro.join('\n').trim(), steps };
}
