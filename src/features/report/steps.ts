import { commandRun, outcomeText } from '../../core/checks/results';
import type { RunEntry } from '../../core/ledger/schema';
import { type Group, group, short } from '../../core/report/group';
import { entriesOf, type Run } from '../../core/run/fold';
import { stepList } from '../../core/run/view';
import { redact } from '../../lib/text/redact';

export interface StepReport {
  readonly id: string;
  readonly title: string;
  readonly status: string;
  readonly evidence: Group;
}

interface Pointer {
  readonly seq: number;
  readonly text: () => string;
}

const checkText = (result: RunEntry<'check'>): string =>
  redact(`On tree ${short(result.tree)}, ${commandRun(result)} ${outcomeText(result)}`);

/** Each step's evidence: the last failure and last pass of each check, every verdict, files, approvals and notes. */
export function stepReports(run: Run, most: number): StepReport[] {
  const found = new Map(run.steps.map(({ key }) => [key, new Map<string | number, Pointer>()]));
  function add<Entry extends { step: string; seq: number }>(
    entries: readonly Entry[],
    text: (entry: Entry) => string,
    identity = (entry: Entry): string | number => entry.seq,
  ): void {
    for (const entry of entries)
      found.get(entry.step)?.set(identity(entry), { seq: entry.seq, text: () => text(entry) });
  }
  add(entriesOf(run, 'noted'), ({ text }) => `note: ${text}`);
  add(
    entriesOf(run, 'named'),
    ({ path }) => `file: ${path}`,
    ({ path }) => path,
  );
  add(entriesOf(run, 'check'), checkText, ({ keys, exit }) => `${exit === 0} ${keys[0]}`);
  add(entriesOf(run, 'approved'), ({ via }) => `approved by the user (${via})`);
  add(entriesOf(run, 'measured'), ({ summary }) => summary);
  add(run.verdicts, ({ review, pass, source, by, tree, findings }) => {
    const found = findings.length > 0 ? `, findings: ${findings.length}` : '';
    return `${review} review: ${pass ? 'pass' : 'fail'} on tree ${short(tree)} (${source}, by ${by}${found})`;
  });
  let head = run.start.base.head;
  for (const { step, seq, mark } of run.closed.values()) {
    const range = head ? `commits ${short(head)}..${short(mark.head)}` : `commit ${short(mark.head)}`;
    if (mark.head !== head) found.get(step)?.set('commits', { seq, text: () => range });
    head = mark.head;
  }
  return stepList(run).flatMap(({ id, title, status }, n) => {
    const pointers = [...(found.get(run.steps[n]?.key ?? '')?.values() ?? [])].sort((a, b) => a.seq - b.seq);
    return status === 'unneeded'
      ? []
      : [{ id, title, status, evidence: group('', pointers, most, ({ text }) => [text()]) }];
  });
}
