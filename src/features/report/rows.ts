import type { RunEntry } from '../../core/ledger/schema';
import { at, type Cells, type Describers, short } from '../../core/report/group';
import type { Registry } from '../../core/rules';
import { entriesOf, type Run } from '../../core/run/fold';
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
    found.set(answer.seq, {
      step: on.step,
      cells: [`Verified ${on.subject}`, first(answer.findings), pointer, verdictText(verdict)],
    });
  }
  return found;
}

/** The id that people know a step by. A task that was amended away keeps its old one. */
export function stepIds(run: Run): (key: string) => string {
  const all = [run.start, ...entriesOf(run, 'amended')].flatMap(({ steps }) => steps);
  const ids = new Map(all.map(({ key, id }) => [key, id]));
  return (key) => ids.get(key) ?? key;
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
