import { commandRun, outcomeText } from '../../core/checks/results';
import type { RunEntry } from '../../core/ledger/schema';
import { at, type Cells, type Describers, type Group, group, short } from '../../core/report/group';
import type { Registry } from '../../core/rules';
import { entriesOf, type Run, stepIds } from '../../core/run/fold';
import { stepList } from '../../core/run/view';
import { redact } from '../../lib/text/redact';
import { patchVerdicts, verdictText } from '../pull-requests/verdicts';

/** One decision, checkpoint or round. Evidence is a pointer: a commit, a tree, a path, a command or an agent. */
export interface Row {
  readonly ts: string;
  readonly phase: string;
  readonly decision: string;
  readonly why: string;
  readonly evidence: string;
  readonly result: string;
}

function verdictCells(run: Run): Map<number, { step: string; cells: Cells }> {
  const first = (findings: readonly { text: string }[]): string => findings[0]?.text ?? '';
  const found = new Map<number, { step: string; cells: Cells }>();
  for (const verdict of run.verdicts) {
    const { seq, step, review, findings, pass, source, by } = verdict;
    const result = `${pass ? 'pass' : 'fail'} (${source}, by ${by})`;
    found.set(seq, { step, cells: [`Reviewed: ${review}`, first(findings), at(verdict), result] });
  }
  for (const verdict of patchVerdicts(run)) {
    const { on, answer } = verdict;
    const pointer = `commit ${short(on.head)}, patch ${short(on.patch)}`;
    const cells = [`Verified ${on.subject}`, first(answer.findings), pointer, verdictText(verdict)] as const;
    found.set(answer.seq, { step: on.step, cells });
  }
  return found;
}

/** In the ledger's order, one at a time, so that a long run is never held twice. */
export function* rowsOf(run: Run, { features }: Registry, since = ''): Generator<Row> {
  const describers: Describers = Object.assign({}, ...features.map(({ describe }) => describe));
  const [verdicts, idOf] = [verdictCells(run), stepIds(run)];
  const entries: RunEntry[] = new Array(run.length);
  for (const list of run.log.values()) for (const entry of list) entries[entry.seq] = entry;
  for (const entry of entries) {
    if (entry.at < since || (entry.type === 'closed' && entry.how === 'unneeded')) continue;
    const verdict = verdicts.get(entry.seq);
    const cells = verdict?.cells ?? (describers[entry.type] as ((entry: RunEntry) => Cells) | undefined)?.(entry);
    if (!cells) continue;
    const phase = idOf(verdict?.step ?? ('step' in entry ? entry.step : 'run'));
    yield { ts: entry.at, phase, decision: cells[0], why: cells[1], evidence: cells[2], result: cells[3] };
  }
}

interface StepReport {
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
  const fileText = ({ path }: RunEntry<'named'>): string => `file: ${path}`;
  add(entriesOf(run, 'named'), fileText, fileText);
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
    const evidence = group('', pointers, most, ({ text }) => [text()]);
    return status === 'unneeded' ? [] : [{ id, title, status, evidence }];
  });
}
